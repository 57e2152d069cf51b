//! `turnwire learn` fits a network to the games that `self-play` or `train` wrote.

use std::path::PathBuf;

use anyhow::Result;
use clap::{Args, value_parser};
use turnwire_search::{Examples, LearningPlan, learn, measure_losses};

use super::curve::format_loss;
use super::flags::NetworkFlags;
use super::output_file::OutputFile;
use crate::cli::errors::UsageError;
use crate::cli::flags::game_parser;
use crate::cli::games::training_of;
use crate::cli::output::print;

const CURVE_HEADER: &str = "epoch,error,held_out_error,policy_loss,held_out_policy_loss";

#[derive(Args)]
pub(crate) struct LearnCommand {
    /// The game
    #[arg(value_parser = game_parser())]
    game: String,
    /// The files of games. The last fiftieth of each is held out, to measure the error
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// The weights file to write
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    #[command(flatten)]
    network: NetworkFlags,
    /// How many times to go through the games
    #[arg(long, value_name = "N", default_value = "10")]
    #[arg(value_parser = value_parser!(u64).range(1..))]
    epochs: u64,
    /// The highest learning rate [default: 0.001 for Parcheesi, 0.002 for the others]
    #[arg(long, value_name = "RATE", value_parser = parse_rate)]
    learning_rate: Option<f32>,
    /// The seed for new weights, and for the order of the positions
    #[arg(long, value_name = "S", default_value = "1")]
    seed: u64,
}

impl LearnCommand {
    pub fn run(&self) -> Result<()> {
        let game = &*training_of(&self.game)?;
        let mut weights = self.network.first_weights(game, self.seed)?;
        let read = |path: &PathBuf| Examples::read(game.architecture().game, path);
        let sets: Vec<_> =
            self.files.iter().map(read).collect::<Result<_, _>>().map_err(UsageError::new)?;
        let out = OutputFile::create(&self.out)?;

        let rate = self.learning_rate.unwrap_or(game.defaults().learning_rate);
        let plan = LearningPlan { epochs: self.epochs, rate, seed: self.seed };
        print(CURVE_HEADER)?;
        let mut epoch = 0;
        learn(game, &mut weights, &sets, plan, |weights, studied| {
            epoch += 1;
            let held_out = measure_losses(game, weights, &sets);
            let losses = [
                studied.squared_error,
                held_out.squared_error,
                studied.policy_loss,
                held_out.policy_loss,
            ];
            // The weights are worth finishing even if nobody reads the curve.
            let _ = print(format_args!("{epoch},{}", losses.map(format_loss).join(",")));
        });
        out.write(&weights.to_file())
    }
}

fn parse_rate(text: &str) -> Result<f32, &'static str> {
    let rate = text.trim().parse().ok();
    rate.filter(|&rate| 0.0 < rate && rate <= 1.0)
        .ok_or("a rate is above 0 and at most 1, such as 0.001")
}
