//! The progress bar of a match, with its result so far.

use std::time::{Duration, Instant};

use indicatif::ProgressBar;
use turnwire_competition::MatchProgress;

use crate::cli::progress::{progress_bar, report_finished_game};

const UPDATE_INTERVAL: Duration = Duration::from_millis(100);

pub(super) struct MatchBar {
    bar: ProgressBar,
    next_update: Instant,
}

impl MatchBar {
    pub fn new(games: u64) -> Self {
        Self { bar: progress_bar(games, "games"), next_update: Instant::now() }
    }

    pub fn add(&mut self, game: MatchProgress<'_>) {
        // The games of an earlier run must not count towards the speed.
        if self.bar.position() == 0 && game.games > 1 {
            self.bar.set_position(game.games - 1);
            self.bar.reset_eta();
        }
        report_finished_game(game.number, game.record, &self.bar);

        if !self.bar.is_hidden() && Instant::now() >= self.next_update {
            self.bar.set_message(format!("games, {}", (game.report)().summary()));
            self.next_update = Instant::now() + UPDATE_INTERVAL;
        }
    }

    pub fn finish(self) {
        self.bar.finish_and_clear();
    }
}
