use std::io::Write;

use anyhow::Result;
use turnwire_parcheesi_engine::Training;

use super::{Train, other_run};
use crate::commands::progress_bar;
use crate::process::print;

const GAMES: u64 = 700_000;
/// How many points the learning curve has. A checkpoint is written at each.
const POINTS: u64 = 35;
const HEADER: &str = "games,squared_error,win_rate_against_heuristic";

pub(super) fn train(flags: &Train) -> Result<()> {
    let games = flags.games.unwrap_or(GAMES);
    let mut training =
        flags.resume(Training::resume)?.unwrap_or_else(|| Training::new(flags.seed, games));
    if (training.seed, training.games) != (flags.seed, games) {
        return Err(other_run(format_args!("--seed {} --games {}", training.seed, training.games)));
    }
    let (mut curve, bar) = (flags.curve(HEADER, training.played > 0)?, progress_bar(games));
    let between_points = games.div_ceil(POINTS);
    while training.played < games {
        let before = training.played;
        let error = training.round(flags.threads());
        bar.set_position(training.played);
        if training.played / between_points > before / between_points || training.played == games {
            let win_rate = training.win_rate(between_points.min(1000));
            let point = format!("{},{error:.5},{win_rate:.3}", training.played);
            flags.save(&training.network().to_bytes(), &training.checkpoint())?;
            writeln!(curve, "{point}")?;
            bar.suspend(|| print(point))?;
        }
    }
    bar.finish_and_clear();
    Ok(())
}
