//! The flags that the training commands share.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use clap::{Args, value_parser};
use turnwire_search::{BLOCK_SIZE, MAX_WIDTH, SelfPlayOptions, Trainable, Weights};

use crate::arguments::count_parser;
use crate::cli::errors::UsageError;
use crate::cli::run::core_count;

/// How games are played.
#[derive(Args)]
pub(super) struct SelfPlayFlags {
    /// The positions to search for each move, in Santorini and Tablut [default: 700]
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..))]
    search_nodes: Option<u64>,
    /// The cores to play on. The result does not depend on it [default: all]
    #[arg(long, value_name = "N", value_parser = count_parser())]
    threads: Option<usize>,
}

impl SelfPlayFlags {
    pub fn options(&self, game: &dyn Trainable) -> Result<SelfPlayOptions> {
        Ok(SelfPlayOptions { nodes: self.nodes(game)?, is_network_new: false })
    }

    /// The positions to search for each move. A game that does not search by nodes has 0.
    fn nodes(&self, game: &dyn Trainable) -> Result<u64> {
        match (game.defaults().nodes, self.search_nodes) {
            (Some(default), given) => Ok(given.unwrap_or(default)),
            (None, None) => Ok(0),
            (None, Some(_)) => {
                let name = game.architecture().game;
                bail!(UsageError::new(format!("the self-play of {name} takes no --search-nodes")))
            }
        }
    }

    pub fn threads(&self) -> usize {
        self.threads.unwrap_or_else(core_count)
    }
}

/// The network that learning starts from.
#[derive(Args)]
pub(super) struct NetworkFlags {
    /// The weights to start from [default: random ones]
    #[arg(long, value_name = "FILE")]
    pub from: Option<PathBuf>,
    /// The units in the network's first layer, a multiple of 64 [default: as in --from, or else
    /// 256]
    #[arg(long, value_name = "N", value_parser = parse_width)]
    pub width: Option<usize>,
}

impl NetworkFlags {
    pub fn first_weights(&self, game: &dyn Trainable, seed: u64) -> Result<Weights> {
        let Some(path) = &self.from else {
            let width = self.width.unwrap_or(game.defaults().width);
            return Ok(Weights::random(game.architecture(), width, seed));
        };

        let weights = read_weights(game, path)?;
        let width = self.width.unwrap_or(weights.width());
        if width < weights.width() {
            let problem =
                format!("--from has {} units, and --width cannot be less", weights.width());
            bail!(UsageError::new(problem));
        }
        Ok(weights.widened(width, seed))
    }
}

/// Reads a weights file that the user has named.
pub(super) fn read_weights(game: &dyn Trainable, path: &Path) -> Result<Weights, UsageError> {
    Weights::read(game.architecture(), path).map_err(UsageError::new)
}

fn parse_width(text: &str) -> Result<usize, String> {
    let is_allowed =
        |width: &usize| (1..=MAX_WIDTH).contains(width) && width.is_multiple_of(BLOCK_SIZE);
    let width = text.trim().parse().ok().filter(is_allowed);
    width.ok_or_else(|| format!("a width is a multiple of {BLOCK_SIZE}, up to {MAX_WIDTH}"))
}
