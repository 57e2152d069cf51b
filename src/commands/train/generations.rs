use std::io::Write;

use anyhow::Result;
use turnwire_search::{Generation, Node, Training};

use super::{Train, other_run};
use crate::commands::progress_bar;
use crate::process::print;

const HEADER: &str = "generation,games,positions,fresh_error,studied_error,score_against_last";

/// Trains a game's evaluation. A checkpoint is written after each generation.
pub(super) fn train<N: Node>(flags: &Train, default_games: u64) -> Result<()> {
    let games = flags.games.unwrap_or(default_games);
    let mut training =
        flags.resume(Training::<N>::resume)?.unwrap_or_else(|| Training::new(flags.seed));
    if training.seed != flags.seed {
        return Err(other_run(format_args!("--seed {}", training.seed)));
    }
    let (mut curve, bar) = (flags.curve(HEADER, training.played > 0)?, progress_bar(games));
    while training.played < games {
        bar.set_position(training.played);
        let Generation { lessons, fresh_error, studied_error, score } =
            training.generation(games - training.played, flags.threads());
        let Training { generations, played, .. } = training;
        let point = format!(
            "{generations},{played},{lessons},{fresh_error:.5},{studied_error:.5},{score:.3}"
        );
        flags.save(&training.weights(), &training.checkpoint())?;
        writeln!(curve, "{point}")?;
        bar.suspend(|| print(point))?;
    }
    bar.finish_and_clear();
    Ok(())
}
