//! Trains a network in generations, as Santorini and Tablut do.

use std::io::Write;

use anyhow::{Result, bail};

use super::folder::TrainingFolder;
use super::options::{TrainingOptions, options_mismatch};
use crate::cli::games::GenerationTrainer;
use crate::cli::output::print;
use crate::cli::progress::progress_bar;

const CURVE_HEADER: &str =
    "generation,games,positions,fresh_error,studied_error,score_against_last";

/// Starts or resumes a run. Each generation ends with a checkpoint and a row of the learning curve.
pub(super) fn train(
    trainer: &GenerationTrainer,
    options: &TrainingOptions,
    folder: &TrainingFolder,
) -> Result<()> {
    let games = options.games.unwrap_or(trainer.default_games);
    let mut training = match folder.resume(trainer.resume)? {
        Some(training) => training,
        None => (trainer.start)(options.seed),
    };
    if training.seed() != options.seed {
        bail!(options_mismatch(&format!("--seed {}", training.seed())));
    }

    let is_new_run = training.games_played() == 0;
    let mut curve = folder.open_curve(CURVE_HEADER, is_new_run)?;
    print(CURVE_HEADER)?;

    let bar = progress_bar(games, "games");
    while training.games_played() < games {
        bar.set_position(training.games_played());
        let games_left = games - training.games_played();
        let generation = training.train_generation(games_left, options.threads);

        let row = format!(
            "{},{},{},{:.5},{:.5},{:.3}",
            training.generations(),
            training.games_played(),
            generation.buffered_examples,
            generation.validation_error,
            generation.training_error,
            generation.score
        );
        folder.save(&training.weights_file(), &training.checkpoint_file())?;
        writeln!(curve, "{row}")?;
        bar.suspend(|| print(row))?;
    }
    bar.finish_and_clear();
    Ok(())
}
