//! Schedules and plays the games of a match.

use std::collections::BTreeMap;
use std::ops::ControlFlow;

use turnwire_core::{Wire, derive_seed};
use turnwire_proto::Rpc;
use turnwire_referee::{
    ArenaError, Entrant, GameRecord, RunContext, ScheduledGame, check_ports, game_seed,
};

use crate::match_report::{MatchReport, PlayerReport};
use crate::runner::{FinishedGame, Runner};
use crate::statistics::{SetScores, Sprt};
use crate::tally::{Tally, points};

/// Games among the same players. They come in *sets*: the same dice or the same opening, once for
/// each rotation of the seats, so that luck cancels out.
#[derive(Clone, Debug)]
pub struct Match {
    /// The most games to play.
    pub games: u64,
    /// The seed from which every game's seeds are derived.
    pub seed: u64,
    /// How many games run side by side.
    pub jobs: usize,
    /// A test of the first player's strength. The match stops early once the test is decided.
    pub sprt: Option<Sprt>,
}

impl Match {
    /// Plays the match, and passes each game and its number, from 1, to `on_game`. The games are
    /// passed and counted in their scheduled order, so nothing depends on which job is faster.
    pub fn play<G: Wire + Rpc>(
        &self,
        entrants: &[Entrant<G>],
        context: &RunContext,
        mut on_game: impl FnMut(u64, &GameRecord) -> Result<(), ArenaError>,
    ) -> Result<MatchReport, ArenaError> {
        let seats = G::SEATS.len();
        if entrants.len() != seats {
            let problem = format!("{} takes {seats} players, not {}", G::NAME, entrants.len());
            return Err(ArenaError::Usage(problem));
        }
        check_ports(entrants, context).map_err(|clash| ArenaError::Usage(clash.to_string()))?;

        let names: Vec<&str> = entrants.iter().map(|entrant| entrant.name.as_str()).collect();
        let runner = Runner::new(entrants, context, None);
        self.play_games(&runner, &names, Seating::for_entrants(entrants), &mut on_game)
    }

    fn play_games(
        &self,
        runner: &Runner<'_>,
        names: &[&str],
        seating: Seating,
        on_game: &mut dyn FnMut(u64, &GameRecord) -> Result<(), ArenaError>,
    ) -> Result<MatchReport, ArenaError> {
        let seats = names.len() as u64;
        let games = (0..self.games).map(|index| self.scheduled_game(index, seats, seating));
        let mut scoreboard = Scoreboard::new(names);
        // A game that ends before an earlier one waits here, under its index.
        let mut waiting = BTreeMap::new();

        runner.play_all(games, self.jobs, |finished| {
            waiting.insert(finished.index as u64, finished);
            while let Some(next) = waiting.remove(&scoreboard.games) {
                on_game(scoreboard.games + 1, &next.record)?;
                scoreboard.add(&next);
                if scoreboard.is_set_complete() && self.is_decided(&scoreboard) {
                    return Ok(ControlFlow::Break(()));
                }
            }
            Ok(ControlFlow::Continue(()))
        })?;
        Ok(self.report(scoreboard))
    }

    fn scheduled_game(&self, index: u64, seats: u64, seating: Seating) -> ScheduledGame {
        let rotation = match seating {
            Seating::Rotating => index % seats,
            Seating::Fixed { rotation } => rotation,
        };
        // With fixed seats, the same dice or opening again would cancel no luck.
        let seed_index = match seating {
            Seating::Rotating => index / seats,
            Seating::Fixed { .. } => index,
        };
        let entrant_in = |seat: u64| ((seat + seats - rotation) % seats) as usize;
        ScheduledGame {
            label: (index + 1).to_string(),
            players: (0..seats).map(|seat| Some(entrant_in(seat))).collect(),
            seed: game_seed(self.seed, seed_index),
            // The inverted seed keeps the engines' random choices independent of the dice.
            engine_seed: derive_seed(!self.seed, index),
        }
    }

    /// Whether there is a test, and it has accepted one of its hypotheses.
    fn is_decided(&self, scoreboard: &Scoreboard) -> bool {
        let Some(sprt) = self.sprt else { return false };
        sprt.state(&scoreboard.set_scores, scoreboard.seats()).accepted.is_some()
    }

    fn report(&self, scoreboard: Scoreboard) -> MatchReport {
        let seats = scoreboard.seats();
        MatchReport {
            games: scoreboard.games,
            players: scoreboard.tallies.into_iter().map(PlayerReport::new).collect(),
            seed: self.seed,
            elo: if seats == 2 { scoreboard.set_scores.elo() } else { None },
            sprt: self.sprt.map(|sprt| sprt.state(&scoreboard.set_scores, seats)),
        }
    }
}

/// How the entrants are seated from one game to the next.
#[derive(Clone, Copy)]
enum Seating {
    /// Everyone moves on by one seat after each game.
    Rotating,
    /// Some entrant cannot be told its seat, so nobody moves. The first entrant has the seat with
    /// the index `rotation`, and the others follow it.
    Fixed { rotation: u64 },
}

impl Seating {
    fn for_entrants<G: Wire + Rpc>(entrants: &[Entrant<G>]) -> Self {
        if entrants.iter().all(Entrant::takes_any_seat) {
            return Self::Rotating;
        }
        // The first entrant that assumes a seat gets that seat.
        let seats = entrants.len();
        for (index, entrant) in entrants.iter().enumerate() {
            if let Some(seat) = entrant.assumed_seat() {
                return Self::Fixed { rotation: ((seat + seats - index) % seats) as u64 };
            }
        }
        Self::Fixed { rotation: 0 }
    }
}

/// The results of the games so far.
struct Scoreboard {
    games: u64,
    /// One for each entrant.
    tallies: Vec<Tally>,
    /// The first entrant's score in each complete set.
    set_scores: SetScores,
    /// The first entrant's points in the set that is being played.
    points_in_set: f64,
}

impl Scoreboard {
    fn new(names: &[&str]) -> Self {
        Self {
            games: 0,
            tallies: names.iter().map(|name| Tally::new(name)).collect(),
            set_scores: SetScores::default(),
            points_in_set: 0.0,
        }
    }

    fn seats(&self) -> usize {
        self.tallies.len()
    }

    /// Whether the last game was the last of its set.
    fn is_set_complete(&self) -> bool {
        self.games.is_multiple_of(self.seats() as u64)
    }

    fn add(&mut self, game: &FinishedGame) {
        self.games += 1;
        for (&entrant, seat) in game.scheduled.players.iter().flatten().zip(&game.record.seats) {
            let forfeit_kind = seat.forfeit.as_ref().map(|forfeit| forfeit.kind);
            self.tallies[entrant].add(seat.score, forfeit_kind);
            if entrant == 0 {
                self.points_in_set += points(seat.score, self.seats());
            }
        }

        if self.is_set_complete() {
            self.set_scores.add(self.points_in_set / self.seats() as f64);
            self.points_in_set = 0.0;
        }
    }
}
