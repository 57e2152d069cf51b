use std::collections::BTreeMap;
use std::fmt;
use std::ops::ControlFlow;

use serde::Serialize;
use turnwire_core::{Wire, derive_seed, printable};
use turnwire_proto::Rpc;
use turnwire_referee::{
    ArenaError, Entrant, GameRecord, RunContext, ScheduledGame, Score, columns, game_seed,
    port_clash,
};

use crate::Tally;
use crate::runner::play_all;
use crate::statistics::{Estimate, Samples, Sprt, SprtState, wilson};

/// Games among one table of players. They come in *sets*: the same dice or the same opening, once
/// for each rotation of the seats, so that luck cancels out.
#[derive(Clone, Debug)]
pub struct Match {
    /// The most games to play.
    pub games: u64,
    /// Gives every game.
    pub seed: u64,
    /// How many games run side by side.
    pub jobs: usize,
    /// Stops early, once this test of the first player is decided.
    pub sprt: Option<Sprt>,
}

/// The result of a [`Match`].
#[derive(Debug, Serialize)]
pub struct MatchReport {
    games: u64,
    players: Vec<Standing>,
    seed: u64,
    /// Of the first player over the second, if there are two.
    #[serde(skip_serializing_if = "Option::is_none")]
    elo: Option<Estimate>,
    #[serde(skip_serializing_if = "Option::is_none")]
    sprt: Option<SprtState>,
}

#[derive(Debug, Serialize)]
struct Standing {
    #[serde(flatten)]
    tally: Tally,
    win_rate: Estimate,
}

impl Match {
    /// Plays the match, and shows each game to `watch` in order. So nothing depends on which job
    /// is faster.
    pub fn play<G: Wire + Rpc>(
        &self,
        entrants: &[Entrant<G>],
        context: &RunContext,
        mut watch: impl FnMut(u64, &GameRecord) -> Result<(), ArenaError>,
    ) -> Result<MatchReport, ArenaError> {
        let seats = G::SEATS.len();
        if entrants.len() != seats {
            return Err(ArenaError::Usage(format!(
                "{} takes {seats} players, not {}",
                G::NAME,
                entrants.len()
            )));
        }
        if let Some((_, clash)) = port_clash(entrants) {
            return Err(ArenaError::Usage(clash));
        }
        let mut tallies: Vec<Tally> =
            entrants.iter().map(|entrant| Tally::of(&entrant.name)).collect();
        let mut games = 0;
        let mut set_points = 0.0;
        let mut sets = Samples::default();
        let mut early = BTreeMap::new();
        let fixtures = (0..self.games).map(|number| self.fixture(entrants, number));
        play_all(entrants, fixtures, self.jobs, context, None, |number, fixture, record| {
            early.insert(number as u64, (fixture, record));
            while let Some((fixture, record)) = early.remove(&games) {
                games += 1;
                watch(games, &record)?;
                for (&index, seat) in fixture.players.iter().flatten().zip(&record.seats) {
                    tallies[index]
                        .add(seat.score, seat.forfeit.as_ref().map(|forfeit| forfeit.kind));
                    set_points += if index == 0 { points(seat.score, seats) } else { 0.0 };
                }
                if games.is_multiple_of(seats as u64) {
                    sets.add(std::mem::take(&mut set_points) / seats as f64);
                    if self.sprt.is_some_and(|sprt| sprt.state(&sets, seats).accepted.is_some()) {
                        return Ok(ControlFlow::Break(()));
                    }
                }
            }
            Ok(ControlFlow::Continue(()))
        })?;
        let players = tallies
            .into_iter()
            .map(|tally| Standing { win_rate: wilson(tally.wins, tally.games()), tally })
            .collect();
        let elo = sets.elo().filter(|_| seats == 2);
        let sprt = self.sprt.map(|sprt| sprt.state(&sets, seats));
        Ok(MatchReport { games, players, seed: self.seed, elo, sprt })
    }

    fn fixture<G: Wire + Rpc>(&self, entrants: &[Entrant<G>], number: u64) -> ScheduledGame {
        let seats = entrants.len() as u64;
        let assumed = (0..seats)
            .zip(entrants)
            .find_map(|(index, entrant)| Some(entrant.assumed_seat()? as u64 + seats - index));
        let (rotation, set) = if entrants.iter().all(Entrant::takes_any_seat) {
            (number, number / seats)
        } else {
            (assumed.unwrap_or(0), number)
        };
        ScheduledGame {
            label: (number + 1).to_string(),
            players: (0..seats)
                .map(|seat| Some(((seat + seats - rotation % seats) % seats) as usize))
                .collect(),
            seed: game_seed(self.seed, set),
            engine_seed: derive_seed(!self.seed, number),
        }
    }
}

/// A game is worth one point, which a draw shares out.
pub(crate) fn points(score: Score, seats: usize) -> f64 {
    [0.0, 1.0 / seats as f64, 1.0][score as usize]
}

impl fmt::Display for MatchReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let row = |Standing { tally, win_rate }: &Standing| {
            let [rate, low, high] =
                [win_rate.value, win_rate.low, win_rate.high].map(|share| 100.0 * share);
            let [wins, draws, losses] =
                [tally.wins, tally.draws, tally.losses].map(|count| count.to_string());
            [
                tally.name.clone(),
                wins,
                draws,
                losses,
                format!("{rate:.1}% ({low:.1} to {high:.1})"),
                tally.forfeit_summary(),
            ]
        };
        writeln!(
            f,
            "{}",
            columns(
                ["player", "wins", "draws", "losses", "win rate (95%)", "forfeits"],
                self.players.iter().map(row)
            )
        )?;
        write!(f, "{} games, seed {}", self.games, self.seed)?;
        if let Some(elo) = self.elo {
            write!(f, "\nElo of {}: {}", printable(&self.players[0].tally.name), elo.as_elo())?;
        }
        self.sprt.iter().try_for_each(|sprt| write!(f, "\n{sprt}"))
    }
}
