//! Plays and stores a tournament's games until every one has a result.

use std::collections::{BTreeSet, HashSet};
use std::ops::ControlFlow;

use turnwire_referee::{ArenaError, GameRecord, Machine, ScheduledGame};
use turnwire_store::{StoredTournament, TournamentGame, TournamentResults};

use super::begin::CHANGED_MEANWHILE;
use super::progress::Progress;
use super::schedule::{KnownGames, Shard, Stages, known_games};
use super::settings::Settings;
use super::storage::Storage;
use crate::runner::{FinishedGame, Runner};

/// Compares a schedule with the store, and plays the games that are missing from it.
pub(super) struct GameLoop<'a> {
    pub storage: &'a mut Storage,
    pub settings: &'a mut Settings,
    pub stored: StoredTournament,
    /// Only a format with no rounds has one.
    pub shard: Option<Shard>,
    pub machine: Option<Machine>,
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
    /// The games to play next.
    pub fn unplayed_games(&mut self) -> Result<UnplayedGames, ArenaError> {
        let results = self.storage.results(&self.stored)?;
        let mut games = match self.shard {
            Some(shard) => shard.games(&self.settings.schedule(self.seats)),
            None => self.all_known_games(&results)?,
        };
        let scheduled = games.len();
        games.retain(|game| !results.contains_key(&game.label));
        Ok(UnplayedGames { games, scheduled })
    }

    /// The games that `results` decide. If they begin a Swiss round, that round is stored.
    fn all_known_games(
        &mut self,
        results: &TournamentResults,
    ) -> Result<Vec<ScheduledGame>, ArenaError> {
        let KnownGames { games, stages } =
            known_games(&self.settings.schedule(self.seats), results);
        if let Stages::Swiss(rounds) = stages
            && let Some(groups) = rounds.new_round
        {
            self.settings.drawn_rounds.push(groups);
            let saved =
                self.settings.save(self.storage, &self.stored.name, Some(&self.stored), &[])?;
            self.stored = saved.ok_or_else(|| self.storage.error(CHANGED_MEANWHILE))?;
        }
        Ok(games)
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
                    self.store(record, scheduled.label, report)?;
                }
                Ok(ControlFlow::Continue(()))
            },
        )?;
        Ok(timed_out)
    }

    fn store(
        &mut self,
        record: GameRecord,
        label: String,
        report: &mut dyn FnMut(Progress<'_>),
    ) -> Result<(), ArenaError> {
        let record = GameRecord { machine: self.machine.clone(), ..record };
        let game = TournamentGame::pack(record, label);
        let record = game.record.clone();
        let id = self.storage.add_game(&self.stored, game)?;
        report(Progress::Played { id, record: &record });
        Ok(())
    }

    fn has_timeout(&self, record: &GameRecord) -> bool {
        record.seats.iter().any(|seat| seat.has_timeout() && !self.absent.contains(&seat.player))
    }
}
