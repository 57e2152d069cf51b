//! Plays and stores a tournament's games until every one has a result.

use std::collections::{BTreeSet, HashSet};
use std::ops::ControlFlow;

use turnwire_referee::{ArenaError, GameRecord, ScheduledGame};
use turnwire_store::Store;

use super::progress::Progress;
use super::schedule::{KnownGames, Stages, known_games};
use super::settings::Settings;
use crate::runner::{FinishedGame, Runner};

/// Compares a schedule with the store, and plays the games that are missing from it.
pub(super) struct GameLoop<'a> {
    pub store: &'a mut Store,
    pub settings: &'a mut Settings,
    pub tournament_name: String,
    pub tournament_id: i64,
    pub seats: usize,
    /// The names of the entrants that we no longer wait for.
    pub absent: HashSet<String>,
}

/// The games that are scheduled and have no result yet.
pub(super) struct UnplayedGames {
    pub games: Vec<ScheduledGame>,
    /// How many games are scheduled so far, played or not.
    scheduled: usize,
}

impl GameLoop<'_> {
    /// The games to play next. If they begin a Swiss round, that round is stored.
    pub fn unplayed_games(&mut self) -> Result<UnplayedGames, ArenaError> {
        let results = self.store.results(self.tournament_id)?;
        let KnownGames { mut games, stages } =
            known_games(&self.settings.schedule(self.seats), &results);
        if let Stages::Swiss(rounds) = stages
            && let Some(groups) = rounds.new_round
        {
            self.settings.drawn_rounds.push(groups);
            self.settings.save(self.store, &self.tournament_name, &[])?;
        }

        let scheduled = games.len();
        games.retain(|game| !results.contains_key(&game.label));
        Ok(UnplayedGames { games, scheduled })
    }

    /// The indices of the entrants that have a game among the `unplayed`, or may get one later.
    pub fn entrants_that_may_play(&self, unplayed: &UnplayedGames) -> Vec<usize> {
        let schedule = self.settings.schedule(self.seats);
        if schedule.format.has_rounds() {
            return schedule.playing(&schedule.everyone());
        }
        let players = unplayed.games.iter().flat_map(|game| game.players.iter().flatten().copied());
        Vec::from_iter(players.collect::<BTreeSet<usize>>())
    }

    /// Plays the `unplayed` games, and then those of the rounds that follow from their results.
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
                if is_side_by_side && self.has_timeout(&record) {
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

    fn has_timeout(&self, record: &GameRecord) -> bool {
        record.seats.iter().any(|seat| seat.has_timeout() && !self.absent.contains(&seat.player))
    }
}
