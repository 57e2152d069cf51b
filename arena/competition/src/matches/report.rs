//! What the result of a match holds. The fields are the keys of its JSON.

use serde::{Serialize, Serializer};

use super::notes::notes;
use super::scoreboard::{PlayerScore, Scoreboard, SeatScore};
use crate::statistics::{Estimate, Sprt, SprtState, success_rate};
use crate::tally::{Overrun, Tally, milliseconds};

/// The result of a [`Match`](crate::Match).
#[derive(Debug, Serialize)]
pub struct MatchReport {
    pub(super) games: u64,
    pub(super) distinct_games: u64,
    pub(super) capped_games: u64,
    pub(super) players: Vec<PlayerReport>,
    pub(super) seed: u64,
    /// How the first player did in the pairs of games, in a game for two whose seats rotate.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) pairs: Option<Pairs>,
    /// How much stronger the first player is than the second, in a game for two.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) elo: Option<Estimate>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) sprt: Option<SprtState>,
    pub(super) mostly_forfeits: bool,
    /// Whether a signal has stopped the match before its end.
    pub interrupted: bool,
    pub(super) notes: Vec<String>,
}

/// In how many pairs a player took more than half of the points, just half, and less.
#[derive(Clone, Copy, Debug, Serialize)]
pub(super) struct Pairs {
    pub won: u64,
    pub split: u64,
    pub lost: u64,
}

/// One player's part of the report.
#[derive(Debug, Serialize)]
pub(super) struct PlayerReport {
    #[serde(flatten)]
    pub tally: Tally,
    pub win_rate: Estimate,
    /// Its share of the points, less its luck.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub luck_adjusted: Option<Estimate>,
    #[serde(serialize_with = "serialize_as_map")]
    pub by_seat: Vec<(&'static str, SeatScore)>,
    /// Its mean and its longest time for a move.
    mean_ms: f64,
    max_ms: f64,
    #[serde(skip_serializing_if = "Option::is_none")]
    overrun: Option<Overrun>,
}

impl MatchReport {
    pub(super) fn new(scoreboard: &Scoreboard, seed: u64, sprt: Option<Sprt>) -> Self {
        let sets = &scoreboard.set_scores;
        let pairs = Pairs {
            won: sets.count(|score| score > 0.5),
            split: sets.count(|score| score == 0.5),
            lost: sets.count(|score| score < 0.5),
        };
        let players = scoreboard.players.iter().map(|player| PlayerReport::new(player, scoreboard));
        Self {
            games: scoreboard.games,
            distinct_games: scoreboard.repeats.distinct_games(),
            capped_games: scoreboard.capped_games,
            players: players.collect(),
            seed,
            pairs: (scoreboard.seats.len() == 2).then_some(pairs),
            elo: scoreboard.elo(),
            sprt: sprt.map(|test| scoreboard.sprt_state(test)),
            mostly_forfeits: scoreboard.rests_mostly_on_forfeits(),
            interrupted: false,
            notes: notes(scoreboard),
        }
    }
}

impl PlayerReport {
    fn new(player: &PlayerScore, scoreboard: &Scoreboard) -> Self {
        let tally = player.tally.clone();
        Self {
            win_rate: success_rate(tally.wins, tally.games(), scoreboard.repeats.game_weight()),
            luck_adjusted: scoreboard.adjusted_scores(player).and_then(|scores| scores.estimate()),
            by_seat: scoreboard.seats.iter().copied().zip(player.by_seat.clone()).collect(),
            mean_ms: milliseconds(tally.thinking.mean().unwrap_or_default()),
            max_ms: milliseconds(tally.thinking.longest),
            overrun: tally.overrun(),
            tally,
        }
    }
}

/// Keeps the seats in their order of play, which a map would lose.
fn serialize_as_map<S: Serializer>(
    by_seat: &[(&'static str, SeatScore)],
    serializer: S,
) -> Result<S::Ok, S::Error> {
    serializer.collect_map(by_seat.iter().copied())
}
