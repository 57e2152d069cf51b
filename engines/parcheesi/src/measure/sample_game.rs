//! The games that measurements are made on, in which the `best` engine plays itself.

use std::time::Duration;

use rand::RngExt;
use turnwire_core::{Budget, SearchLimits, derive_seed, seeded};
use turnwire_parcheesi::{AfterRoll, BeforeRoll, Color, Situation};

use crate::search::{RankedTurn, Searcher};

/// An unusual seed, so that these games differ from any that a network was trained on.
const MEASUREMENT_SEED: u64 = 0x6d65_6173_7572_6564;

pub(super) struct SampleGame {
    pub decisions: Vec<Decision>,
    pub winner: Color,
}

/// One roll of a game, and the turn that was chosen for it.
pub(super) struct Decision {
    pub situation: Situation,
    pub chosen: RankedTurn,
}

impl SampleGame {
    /// Plays the game with this `number`, searching `nodes` positions for each turn.
    pub fn play(number: u64, nodes: u64) -> Self {
        let budget = Budget { nodes: Some(nodes), ..Budget::of(Duration::MAX) };
        let mut random = seeded(derive_seed(MEASUREMENT_SEED, number));
        let mut position = BeforeRoll::opening([false; 4]);
        let mut decisions = Vec::new();

        while !position.is_over() {
            match position.roll(random.random_range(0..36)) {
                AfterRoll::Choose(situation) => {
                    let chosen = Searcher::default()
                        .rank(&situation, &SearchLimits::new(budget), 1)
                        .swap_remove(0);
                    position = chosen.position;
                    decisions.push(Decision { situation, chosen });
                }
                AfterRoll::Penalty => position = position.after_penalty(),
            }
        }
        Self { decisions, winner: position.color }
    }
}
