//! The flags of `train`, and the choice of a game's training method.

use std::path::PathBuf;

use anyhow::{Context, Result};
use clap::{Args, value_parser};

use super::folder::TrainingFolder;
use super::options::TrainingOptions;
use super::{generations, parcheesi};
use crate::arguments::count_parser;
use crate::cli::flags::game_parser;
use crate::cli::games::{Playable, TrainingMethod, with_game};
use crate::cli::run::core_count;

#[derive(Args)]
pub(crate) struct TrainCommand {
    /// The game
    #[arg(value_parser = game_parser())]
    game: String,
    /// Where weights.bin, curve.csv and the checkpoint go. A run that is there is resumed
    #[arg(long, value_name = "FOLDER", default_value = "training")]
    out: PathBuf,
    /// How many games to learn from. A run of Santorini or Tablut can be resumed with more
    /// [default: 700000 for Parcheesi, 150000 for Santorini, 105000 for Tablut]
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..))]
    games: Option<u64>,
    /// The seed for the first weights and for every game
    #[arg(long, value_name = "S", default_value = "1")]
    seed: u64,
    /// The cores to play on. The weights do not depend on it [default: all]
    #[arg(long, value_name = "N", value_parser = count_parser())]
    threads: Option<usize>,
}

impl TrainCommand {
    pub fn run(&self) -> Result<()> {
        let result = with_game!(&self.game, G => self.train(G::TRAINING));
        result.with_context(|| format!("cannot train {} in {}", self.game, self.out.display()))
    }

    fn train(&self, method: TrainingMethod) -> Result<()> {
        let folder = TrainingFolder::create(&self.out)?;
        let options = TrainingOptions {
            games: self.games,
            seed: self.seed,
            threads: self.threads.unwrap_or_else(core_count),
        };
        match method {
            TrainingMethod::Generations(trainer) => generations::train(&trainer, &options, &folder),
            TrainingMethod::ParcheesiRounds => parcheesi::train(&options, &folder),
        }
    }
}
