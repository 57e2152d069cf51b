//! Plays the games of a match, until they are all played or its test is decided.

use std::collections::BTreeMap;
use std::ops::ControlFlow;

use tracing::info;
use turnwire_core::{FaultKind, Wire, printable};
use turnwire_proto::Rpc;
use turnwire_referee::{
    ArenaError, Entrant, GameRecord, LuckOfRoll, RunContext, RunObserver, check_ports,
};

use super::notes::FIXED_SEATS_NOTE;
use super::report::MatchReport;
use super::schedule::Schedule;
use super::scoreboard::Scoreboard;
use super::store::MatchStore;
use crate::runner::{FinishedGame, Runner};
use crate::standard_opening::standard_opening_note;
use crate::statistics::Sprt;

/// A test stops undecided after this many repeats in a row, since more would tell it nothing.
const MAX_REPEATS_IN_A_ROW: u64 = 100;

/// Games among the same players. They come in *sets*: the same dice or the same opening, once for
/// each rotation of the seats, so that luck cancels out.
#[derive(Clone, Copy, Debug)]
pub struct Match {
    /// The most games to play.
    pub games: u64,
    /// The seed from which every game's seeds are derived. A match that goes on keeps its own.
    pub seed: u64,
    /// How many games run side by side.
    pub jobs: usize,
    /// A test of the first player's strength. The match stops early once the test is decided.
    pub sprt: Option<Sprt>,
}

/// What a match may do besides playing its games.
pub struct MatchExtras<'a, G: Wire> {
    /// Keeps the games, and has those of earlier runs.
    pub store: Option<MatchStore>,
    /// Sees each game as it is played.
    pub observer: Option<&'a dyn RunObserver>,
    /// Measures the luck, which the report and the test then subtract.
    pub luck_of_roll: Option<LuckOfRoll<G>>,
}

/// A game that has just been counted.
pub struct MatchProgress<'a> {
    /// Its number in the store, or else in the match.
    pub number: i64,
    /// What happened in it.
    pub record: &'a GameRecord,
    /// How many games have been counted, including those of earlier runs.
    pub games: u64,
    /// Makes the report so far, which takes longer than a quick game does.
    pub report: &'a dyn Fn() -> MatchReport,
}

/// A match in progress.
struct MatchRun {
    plan: Match,
    schedule: Schedule,
    scoreboard: Scoreboard,
    store: Option<MatchStore>,
    opening_note: Option<String>,
}

impl Match {
    /// Checks that `entrants` can play each other.
    pub fn check_entrants<G: Wire + Rpc>(
        entrants: &[Entrant<G>],
        context: &RunContext,
    ) -> Result<(), ArenaError> {
        let seats = G::SEATS.len();
        if entrants.len() != seats {
            let problem = format!("{} takes {seats} players, not {}", G::NAME, entrants.len());
            return Err(ArenaError::Usage(problem));
        }
        check_ports(entrants, context).map_err(|clash| ArenaError::Usage(clash.to_string()))
    }

    /// Plays the match, and tells `on_game` of each game. The games are counted in their scheduled
    /// order, so nothing depends on which job is faster. An interrupted match has a report too.
    pub fn play<G: Wire + Rpc>(
        self,
        entrants: &[Entrant<G>],
        context: &RunContext,
        extras: MatchExtras<'_, G>,
        on_game: &mut dyn FnMut(MatchProgress<'_>),
    ) -> Result<MatchReport, ArenaError> {
        Self::check_entrants(entrants, context)?;
        let MatchExtras { store, observer, luck_of_roll } = extras;
        let names: Vec<&str> = entrants.iter().map(|entrant| entrant.name.as_str()).collect();
        let run = MatchRun {
            plan: self,
            schedule: Schedule::new(entrants, store.as_ref().map_or(self.seed, MatchStore::seed)),
            scoreboard: Scoreboard::new(&names, G::SEATS, luck_of_roll.is_some()),
            store,
            opening_note: standard_opening_note(entrants, &context.settings),
        };
        run.play(&Runner::new(entrants, context, observer, luck_of_roll), on_game)
    }
}

impl MatchRun {
    fn play(
        mut self,
        runner: &Runner<'_>,
        on_game: &mut dyn FnMut(MatchProgress<'_>),
    ) -> Result<MatchReport, ArenaError> {
        if let Some(note) = &self.opening_note {
            info!("{note}");
        }
        self.count_earlier_games();

        let result =
            if self.is_test_over() { Ok(()) } else { self.play_remaining(runner, on_game) };
        match result {
            Err(ArenaError::Interrupted) => Ok(MatchReport { interrupted: true, ..self.report() }),
            Err(error) => Err(error),
            Ok(()) => {
                self.store.take().map(MatchStore::finish).transpose()?;
                Ok(self.report())
            }
        }
    }

    fn count_earlier_games(&mut self) {
        let Some(store) = &mut self.store else { return };
        for (index, record) in (0..).zip(std::mem::take(&mut store.earlier_games)) {
            self.scoreboard.add(&self.schedule.game(index), &record);
        }
        if self.scoreboard.games > 0 {
            info!(
                "this match was stopped after {} games, and goes on from there. If a player has \
                 changed since, use another --store",
                self.scoreboard.games
            );
        }
    }

    fn play_remaining(
        &mut self,
        runner: &Runner<'_>,
        on_game: &mut dyn FnMut(MatchProgress<'_>),
    ) -> Result<(), ArenaError> {
        let schedule = self.schedule;
        let first_index = self.scoreboard.games;
        let games = (first_index..self.plan.games).map(|index| schedule.game(index));
        // A game that ends before an earlier one waits here, under its index.
        let mut waiting = BTreeMap::new();

        runner.play_all(games, self.plan.jobs, |finished| {
            waiting.insert(first_index + finished.index as u64, finished);
            while let Some(next) = waiting.remove(&self.scoreboard.games) {
                self.count(&next, on_game)?;
                if self.is_test_over() {
                    return Ok(ControlFlow::Break(()));
                }
            }
            Ok(ControlFlow::Continue(()))
        })
    }

    fn count(
        &mut self,
        game: &FinishedGame,
        on_game: &mut dyn FnMut(MatchProgress<'_>),
    ) -> Result<(), ArenaError> {
        let record = &game.record;
        if self.plan.sprt.is_some() {
            self.check_all_were_reached(record)?;
        }
        self.scoreboard.add(&game.scheduled, record);

        let games = self.scoreboard.games;
        let number = match &mut self.store {
            Some(store) => store.add(record)?,
            None => games as i64,
        };
        on_game(MatchProgress { number, record, games, report: &|| self.report() });
        Ok(())
    }

    /// A test against a player that is not there would only measure its absence.
    fn check_all_were_reached(&self, record: &GameRecord) -> Result<(), ArenaError> {
        for seat in &record.seats {
            let Some(forfeit) = &seat.forfeit else { continue };
            if !matches!(forfeit.kind, FaultKind::Unreachable | FaultKind::NoShow) {
                continue;
            }
            let mut problem = format!("{}: {}", printable(&seat.player), forfeit.reason);
            if self.scoreboard.games > 0 {
                problem += &format!(". The games before gave {}", self.report().summary());
            }
            return Err(ArenaError::TestWithoutPlayer(problem));
        }
        Ok(())
    }

    /// Whether there is a test, and it is decided or can learn nothing more.
    fn is_test_over(&self) -> bool {
        let Some(test) = self.plan.sprt else { return false };
        self.scoreboard.is_set_complete()
            && (self.scoreboard.repeats_in_a_row >= MAX_REPEATS_IN_A_ROW
                || self.scoreboard.sprt_state(test).accepted.is_some())
    }

    fn report(&self) -> MatchReport {
        let mut report = MatchReport::new(&self.scoreboard, self.schedule.seed, self.plan.sprt);
        report.notes.extend(self.opening_note.clone());
        if !self.schedule.rotates() {
            report.pairs = None;
            report.notes.push(FIXED_SEATS_NOTE.to_owned());
        }
        if self.plan.sprt.is_some() && self.scoreboard.repeats_in_a_row >= MAX_REPEATS_IN_A_ROW {
            let repeats = self.scoreboard.repeats_in_a_row;
            report
                .notes
                .push(format!("The test stopped, since its last {repeats} games were repeats."));
        }
        report
    }
}
