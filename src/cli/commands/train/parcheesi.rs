//! Trains Parcheesi's network, in rounds of self-play.

use std::io::Write;

use anyhow::{Result, bail};
use turnwire_parcheesi_engine::Training;

use super::folder::TrainingFolder;
use super::options::{TrainingOptions, options_mismatch};
use crate::cli::output::print;
use crate::cli::progress::progress_bar;

const DEFAULT_GAMES: u64 = 700_000;
const CURVE_HEADER: &str = "games,squared_error,win_rate_against_heuristic";
/// How many rows the learning curve has. A checkpoint is written with each.
const CURVE_ROWS: u64 = 35;
/// The most games that are played to measure the win rate for one row.
const MAX_TEST_GAMES: u64 = 1000;

/// Starts or resumes a run.
pub(super) fn train(options: &TrainingOptions, folder: &TrainingFolder) -> Result<()> {
    let games = options.games.unwrap_or(DEFAULT_GAMES);
    let mut training = match folder.resume(Training::resume)? {
        Some(training) => training,
        None => Training::new(options.seed, games),
    };
    if training.seed != options.seed || training.games != games {
        bail!(options_mismatch(&format!("--seed {} --games {}", training.seed, training.games)));
    }

    let is_new_run = training.played == 0;
    let mut curve = folder.open_curve(CURVE_HEADER, is_new_run)?;
    print(CURVE_HEADER)?;

    let bar = progress_bar(games, "games");
    let games_per_row = games.div_ceil(CURVE_ROWS);
    while training.played < games {
        let rows_before = training.played / games_per_row;
        let squared_error = training.round(options.threads);
        bar.set_position(training.played);

        let is_row_due = training.played / games_per_row > rows_before || training.played == games;
        if is_row_due {
            let win_rate = training.win_rate(games_per_row.min(MAX_TEST_GAMES));
            let row = format!("{},{squared_error:.5},{win_rate:.3}", training.played);
            folder.save(&training.weights_file(), &training.checkpoint())?;
            writeln!(curve, "{row}")?;
            bar.suspend(|| print(row))?;
        }
    }
    bar.finish_and_clear();
    Ok(())
}
