use rustc_hash::FxHashSet;

use crate::place::{HOME, START};
use crate::progress::{State, TurnInProgress};
use crate::{Board, Situation, Turn};

/// Holds all but the richest rolls, and is small enough to clear at no cost.
const USUAL_STATES: usize = 200;
/// Far more than any roll in the corpus has.
const MOST_STATES: usize = 14_000;

/// Lists complete strict turns, one for each board that they reach. Once made, it allocates nothing.
///
/// It walks depth first over the orders in which a turn can be played, and visits no state twice.
pub struct Generator {
    tells_pawns_apart: bool,
    turn: Turn,
    usual: FxHashSet<u128>,
    overflow: FxHashSet<u128>,
}

impl Generator {
    /// Tells apart the boards that differ only in which pawn is which.
    pub(crate) fn by_id() -> Self {
        Self { tells_pawns_apart: true, ..Self::merging() }
    }

    /// Gives one turn for all the boards that differ only in which pawn is which.
    pub fn merging() -> Self {
        let [usual, overflow] = [USUAL_STATES, MOST_STATES]
            .map(|room| FxHashSet::with_capacity_and_hasher(room, Default::default()));
        Self { tells_pawns_apart: false, turn: Turn::default(), usual, overflow }
    }

    /// Calls `visit` with each turn and the board after it. With no move, that is the pass.
    pub fn for_each(&mut self, situation: &Situation, mut visit: impl FnMut(&Turn, Board)) {
        self.usual.clear();
        self.overflow.clear();
        let start = TurnInProgress::new(situation);
        // The pawns of a blockade may not stay together, so they are not like the others.
        let own = start.state.own;
        let is_paired = |progress| {
            ![START, HOME].contains(&progress)
                && own.iter().filter(|&&other| other == progress).count() == 2
        };
        let marks = own.map(|progress| if is_paired(progress) { progress } else { 0 });
        self.extend(&start, marks, &mut visit);
    }

    fn extend(
        &mut self,
        progress: &TurnInProgress<'_>,
        marks: [u8; 4],
        visit: &mut impl FnMut(&Turn, Board),
    ) {
        let mut is_complete = true;
        progress.for_each_strict(|step, next| {
            is_complete = false;
            if self.is_new(&next.state, marks, next.state.purse.0) {
                self.turn.0.push(step);
                self.extend(&next, marks, visit);
                self.turn.0.pop();
            }
        });
        // No purse is this full, so ends and states share one set.
        if is_complete && self.is_new(&progress.state, [0; 4], u32::MAX) {
            visit(&self.turn, progress.board());
        }
    }

    fn is_new(&mut self, state: &State, marks: [u8; 4], purse: u32) -> bool {
        let mut pawns: [u16; 4] =
            std::array::from_fn(|id| u16::from_be_bytes([marks[id], state.own[id]]));
        if !self.tells_pawns_apart {
            pawns.sort_unstable();
        }
        let rest = u128::from(purse) << 16 | u128::from(state.bopped);
        let key = pawns.iter().fold(rest, |key, &pawn| key << 16 | u128::from(pawn));
        if self.usual.len() < USUAL_STATES {
            self.usual.insert(key)
        } else {
            !self.usual.contains(&key) && self.overflow.insert(key)
        }
    }
}
