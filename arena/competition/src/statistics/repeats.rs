//! Counts how often each game was played, since a repeat is no new evidence.

use std::hash::{BuildHasher, Hash};

use rustc_hash::{FxBuildHasher, FxHashMap};

/// Some games, of which several may be the same: the same moves, by the same players.
#[derive(Clone, Debug, Default)]
pub(crate) struct Repeats {
    /// How often each game was played, by its hash.
    counts: FxHashMap<u64, u64>,
    games: u64,
    sum_of_squared_counts: u64,
}

impl Repeats {
    /// Counts a game that has `moves_hash`, and whose seats are taken as `seating` says.
    pub fn add(&mut self, moves_hash: u64, seating: impl Hash) {
        let count = self.counts.entry(FxBuildHasher.hash_one((moves_hash, seating))).or_default();
        self.sum_of_squared_counts += 2 * *count + 1;
        *count += 1;
        self.games += 1;
    }

    pub fn distinct_games(&self) -> u64 {
        self.counts.len() as u64
    }

    /// How much of an independent game each game is worth: 1 with no repeats, and 1/50 if every
    /// game was played 50 times. This is Kish's effective sample size, divided by the games.
    ///
    /// To drop the repeats instead would bias the score against a player who always wins one way.
    pub fn game_weight(&self) -> f64 {
        self.games.max(1) as f64 / self.sum_of_squared_counts.max(1) as f64
    }

    /// A sentence for a report, if more than a twentieth of the games were repeats.
    pub fn note(distinct_games: u64, games: u64) -> Option<String> {
        (20 * (games - distinct_games) > games).then(|| {
            format!(
                "Only {distinct_games} of the {games} games are distinct, and a repeat narrows no \
                 interval. To vary them, use more openings (varied, balanced or a file), or let a \
                 player make random choices."
            )
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn two_games_played_fifty_times_each_are_worth_two() {
        let mut repeats = Repeats::default();
        for game in 0..100 {
            repeats.add(7, [game % 2, 1 - game % 2]);
        }
        assert_eq!((repeats.distinct_games(), 100.0 * repeats.game_weight()), (2, 2.0));
    }
}
