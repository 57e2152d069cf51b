//! Plays and stores a tournament's games until every one has a result.

use std::ops::ControlFlow;

use turnwire_referee::{ArenaError, ScheduledGame};
use turnwire_store::Store;

use super::progress::Progress;
use super::schedule::Schedule;
use crate::runner::{FinishedGame, Runner};

/// Compares a schedule with the store, and plays the games that are missing from it.
pub(super) struct GameLoop<'a> {
    pub store: &'a mut Store,
    pub tournament_id: i64,
    pub schedule: Schedule,
}

/// The games that are scheduled and have no result yet.
pub(super) struct UnplayedGames {
    pub games: Vec<ScheduledGame>,
    /// How many games are scheduled so far, played or not.
    scheduled: usize,
}

impl GameLoop<'_> {
    pub fn unplayed_games(&mut self) -> Result<UnplayedGames, ArenaError> {
        let results = self.store.results(self.tournament_id)?;
        let mut games = self.schedule.known_games(&results).games;
        let scheduled = games.len();
        games.retain(|game| !results.contains_key(&game.label));
        Ok(UnplayedGames { games, scheduled })
    }

    /// Plays the `unplayed` games, and then those that their results add to an elimination.
    pub fn play_to_the_end(
        &mut self,
        mut unplayed: UnplayedGames,
        runner: &Runner<'_>,
        jobs: usize,
        report: &mut dyn FnMut(Progress<'_>),
    ) -> Result<(), ArenaError> {
        while !unplayed.games.is_empty() {
            let played = unplayed.scheduled - unplayed.games.len();
            report(Progress::Scheduled { played, total: unplayed.scheduled });

            let timed_out = self.play_and_store(unplayed.games, runner, jobs, report)?;
            if !timed_out.is_empty() {
                report(Progress::Replaying { games: timed_out.len() });
                self.play_and_store(timed_out, runner, 1, report)?;
            }
            unplayed = self.unplayed_games()?;
        }
        Ok(())
    }

    /// Plays `games` and stores them. A game that had a timeout while others ran is returned
    /// instead, because the busy machine may be to blame.
    fn play_and_store(
        &mut self,
        games: Vec<ScheduledGame>,
        runner: &Runner<'_>,
        jobs: usize,
        report: &mut dyn FnMut(Progress<'_>),
    ) -> Result<Vec<ScheduledGame>, ArenaError> {
        let is_side_by_side = jobs > 1 && games.len() > 1;
        let mut timed_out = Vec::new();
        runner.play_all(
            games.into_iter(),
            jobs,
            |FinishedGame { scheduled, record, .. }| {
                if record.has_timeout() && is_side_by_side {
                    timed_out.push(scheduled);
                } else {
                    let label = &scheduled.label;
                    let game_id =
                        self.store.add_tournament_game(&record, self.tournament_id, label)?;
                    report(Progress::Played { id: game_id, record: &record });
                }
                Ok(ControlFlow::Continue(()))
            },
        )?;
        Ok(timed_out)
    }
}
