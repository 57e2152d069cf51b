use std::io::Write;

use anyhow::Result;
use turnwire_search::{Generation, TrainingRun};

use super::{Train, other_run};
use crate::commands::progress_bar;
use crate::process::print;

const HEADER: &str = "generation,games,positions,fresh_error,studied_error,score_against_last";

/// Trains a game's evaluation. A checkpoint is written after each generation.
pub(super) fn train(
    flags: &Train,
    start: fn(u64) -> Box<dyn TrainingRun>,
    resume: fn(&[u8]) -> Option<Box<dyn TrainingRun>>,
    default_games: u64,
) -> Result<()> {
    let games = flags.games.unwrap_or(default_games);
    let mut training = flags.resume(resume)?.unwrap_or_else(|| start(flags.seed));
    if training.seed() != flags.seed {
        return Err(other_run(format_args!("--seed {}", training.seed())));
    }
    let (mut curve, bar) = (flags.curve(HEADER, training.games_played() > 0)?, progress_bar(games));
    while training.games_played() < games {
        bar.set_position(training.games_played());
        let Generation { lessons, fresh_error, studied_error, score } =
            training.train_generation(games - training.games_played(), flags.threads());
        let generations = training.generations();
        let played = training.games_played();
        let point = format!(
            "{generations},{played},{lessons},{fresh_error:.5},{studied_error:.5},{score:.3}"
        );
        flags.save(&training.weights_file(), &training.checkpoint_file())?;
        writeln!(curve, "{point}")?;
        bar.suspend(|| print(point))?;
    }
    bar.finish_and_clear();
    Ok(())
}
