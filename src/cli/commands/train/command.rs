//! The flags of `train`, and how a run is begun or resumed.

use std::path::PathBuf;

use anyhow::{Context, Result, bail, ensure};
use clap::{Args, value_parser};
use turnwire_search::Weights;

use super::flags::{NetworkFlags, SelfPlayFlags};
use super::folder::{Checkpoint, TrainingFolder};
use super::generations::Run;
use super::self_play::SelfPlay;
use crate::cli::errors::UsageError;
use crate::cli::flags::game_parser;
use crate::cli::games::training_of;

#[derive(Args)]
pub(crate) struct TrainCommand {
    /// The game
    #[arg(value_parser = game_parser())]
    game: String,
    /// Where weights.bin, curve.csv and the games go. A run that is there is resumed
    #[arg(long, value_name = "FOLDER", default_value = "training")]
    out: PathBuf,
    /// How many games to learn from. A finished run goes on if it is given more [default: 50000
    /// for Parcheesi, 300000 for Santorini, 120000 for Tablut]
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..))]
    games: Option<u64>,
    /// The seed for the first weights and for every game
    #[arg(long, value_name = "S", default_value = "1")]
    seed: u64,
    #[command(flatten)]
    network: NetworkFlags,
    #[command(flatten)]
    self_play: SelfPlayFlags,
}

impl TrainCommand {
    pub fn run(&self) -> Result<()> {
        self.train()
            .with_context(|| format!("cannot train {} in {}", self.game, self.out.display()))
    }

    fn train(&self) -> Result<()> {
        let game = &*training_of(&self.game)?;
        let name = game.architecture().game;
        let options = self.self_play.options(game)?;
        let folder = TrainingFolder::create(&self.out)?;

        let (checkpoint, weights) = match folder.read_checkpoint()? {
            Some(checkpoint) => {
                ensure!(checkpoint.game == name, "its checkpoint is of another game");
                let weights = Weights::read(
                    game.architecture(),
                    &folder.weights_path(checkpoint.generations.len()),
                )?;
                self.check_is_same_run(&checkpoint, &weights)?;
                (checkpoint, weights)
            }
            None => {
                let checkpoint = Checkpoint {
                    game: name.to_owned(),
                    seed: self.seed,
                    is_from_scratch: self.network.from.is_none(),
                    earlier_games: 0,
                    generations: Vec::new(),
                };
                (checkpoint, self.network.first_weights(game, self.seed)?)
            }
        };

        let run = Run {
            self_play: SelfPlay {
                game,
                seed: self.seed,
                options,
                threads: self.self_play.threads(),
            },
            folder,
            checkpoint,
            weights,
            games: self.games.unwrap_or(game.defaults().games),
        };
        run.finish()
    }

    fn check_is_same_run(&self, checkpoint: &Checkpoint, weights: &Weights) -> Result<()> {
        let has_other_width = self.network.width.is_some_and(|width| width != weights.width());
        if checkpoint.seed != self.seed || has_other_width {
            let flags = format!("--seed {} --width {}", checkpoint.seed, weights.width());
            bail!(UsageError::new(format!("its run has {flags}; give that, or another --out")));
        }
        Ok(())
    }
}
