//! Shows on stderr how a long run of games is going.

use indicatif::{ProgressBar, ProgressStyle};
use tracing::{info, warn};
use turnwire_core::printable;
use turnwire_referee::GameRecord;

/// A bar that counts up to `count` of some `things`. It is drawn only if stderr is a terminal.
pub(super) fn progress_bar(count: u64, things: &'static str) -> ProgressBar {
    let style = ProgressStyle::with_template("{wide_bar} {pos}/{len} {msg}, {eta} left")
        .unwrap_or_else(|_| ProgressStyle::default_bar());
    ProgressBar::new(count).with_style(style).with_message(things)
}

/// Logs the forfeits and warnings of a game that has ended, and counts it on the bar.
pub(super) fn report_finished_game(number: i64, record: &GameRecord, bar: &ProgressBar) {
    for seat in &record.seats {
        let player = format!("{} ({})", printable(&seat.player), seat.seat);
        if let Some(forfeit) = &seat.forfeit {
            bar.suspend(|| warn!("game {number}: {player} is ejected: {}", forfeit.reason));
        }
        if let Some(warning) = &seat.warning {
            bar.suspend(|| warn!("game {number}: {player} is warned: {warning}"));
        }
    }
    if let Some(notice) = record.cap_notice() {
        bar.suspend(|| info!("game {number}: {notice}"));
    }
    bar.inc(1);
}
