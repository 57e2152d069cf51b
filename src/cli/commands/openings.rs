//! `turnwire openings` finds positions from which equal players win equally often.

use std::collections::HashSet;

use anyhow::Result;
use clap::{Args, value_parser};
use turnwire_core::derive_seed;
use turnwire_search::parallel_map;

use crate::arguments::count_parser;
use crate::cli::errors::UsageError;
use crate::cli::flags::game_parser;
use crate::cli::games::{Playable, with_game};
use crate::cli::output::print;
use crate::cli::progress::progress_bar;
use crate::cli::run::core_count;

const MAX_COUNT: u64 = 100_000;
/// How many candidates each thread tries before those that passed are printed.
const CANDIDATES_PER_THREAD: u64 = 32;

#[derive(Args)]
pub(crate) struct OpeningsCommand {
    /// The game
    #[arg(value_parser = game_parser())]
    game: String,
    /// How many different positions to print
    #[arg(long, value_name = "N", default_value = "3000")]
    #[arg(value_parser = value_parser!(u64).range(1..=MAX_COUNT))]
    count: u64,
    /// The seed for the positions. Seed 1 gives many of those of `match --openings balanced`
    #[arg(long, value_name = "S", default_value = "1")]
    seed: u64,
    /// The cores to search on. The positions do not depend on it [default: all]
    #[arg(long, value_name = "N", value_parser = count_parser())]
    threads: Option<usize>,
}

impl OpeningsCommand {
    pub fn run(&self) -> Result<()> {
        let Some(find_opening) = with_game!(&self.game, G => Ok(G::OPENING_FINDER))? else {
            let problem = format!("{} has dice, so it needs no balanced openings", self.game);
            return Err(UsageError::new(problem).into());
        };
        let threads = self.threads.unwrap_or_else(core_count);
        let batch_size = CANDIDATES_PER_THREAD * threads as u64;
        let batches = (0..).flat_map(|batch| {
            let candidates = batch * batch_size..(batch + 1) * batch_size;
            parallel_map(candidates, threads, |index| find_opening(derive_seed(self.seed, index)))
        });

        let mut seen = HashSet::new();
        let distinct = batches.flatten().filter(|opening| seen.insert(opening.clone()));
        let bar = progress_bar(self.count, "openings");
        for opening in distinct.take(self.count as usize) {
            bar.suspend(|| print(opening))?;
            bar.inc(1);
        }
        bar.finish_and_clear();
        Ok(())
    }
}
