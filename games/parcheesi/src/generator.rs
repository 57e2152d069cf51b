//! Lists the legal turns of a situation, fast enough for a search.

use rustc_hash::{FxBuildHasher, FxHashSet};

use crate::progress::{HOME, START};
use crate::turn_state::TurnState;
use crate::{Board, Situation, Turn};

/// Nearly every roll has fewer states than this, and a set this small is cheap to clear.
const SMALL_SET_CAPACITY: usize = 200;
/// This is far more states than any roll in the test corpus has.
const OVERFLOW_SET_CAPACITY: usize = 14_000;

/// Stands for the remaining dice in the key of a finished turn. No real dice have this value, so
/// finished turns and states can share one set.
const FINISHED_TURN: u32 = u32::MAX;

/// By pawn id, the progress of the blockade that the pawn began the turn in, or 0 for none.
///
/// A blockade's pawns may not move together, so they are not interchangeable with other pawns.
type BlockadeMarks = [u8; 4];

/// Lists complete strict turns, one for each board that they reach. Once made, it allocates
/// nothing.
///
/// It searches depth first over the orders in which a turn can be played, and visits no state
/// twice.
pub struct Generator {
    tells_pawns_apart: bool,
    /// The moves that led to the state being searched.
    turn: Turn,
    visited: FxHashSet<u128>,
    /// The states that were visited after `visited` had filled up.
    visited_overflow: FxHashSet<u128>,
}

impl Generator {
    /// Gives a turn for each board, even if two boards differ only in which pawn is which.
    pub(crate) fn telling_pawns_apart() -> Self {
        Self { tells_pawns_apart: true, ..Self::merging() }
    }

    /// Gives one turn for all the boards that differ only in which pawn is which.
    pub fn merging() -> Self {
        let empty_set = |capacity| FxHashSet::with_capacity_and_hasher(capacity, FxBuildHasher);
        Self {
            tells_pawns_apart: false,
            turn: Turn::default(),
            visited: empty_set(SMALL_SET_CAPACITY),
            visited_overflow: empty_set(OVERFLOW_SET_CAPACITY),
        }
    }

    /// Calls `visit` with each turn and the board after it. With no move, that is the pass.
    pub fn for_each(&mut self, situation: &Situation, mut visit: impl FnMut(&Turn, Board)) {
        self.visited.clear();
        self.visited_overflow.clear();

        let start = TurnState::new(situation);
        self.search(&start, blockade_marks(start.own_progress), &mut visit);
    }

    /// Calls `visit` with each new way to finish the turn from `state`.
    fn search(
        &mut self,
        state: &TurnState<'_>,
        marks: BlockadeMarks,
        visit: &mut impl FnMut(&Turn, Board),
    ) {
        let mut is_finished = true;
        state.for_each_strict_move(|step, next| {
            is_finished = false;
            if self.mark_visited(self.key(&next, marks, next.remaining.bits())) {
                self.turn.0.push(step);
                self.search(&next, marks, visit);
                self.turn.0.pop();
            }
        });

        // Only the board matters at the end, so the key leaves out the marks and the dice.
        if is_finished && self.mark_visited(self.key(state, [0; 4], FINISHED_TURN)) {
            visit(&self.turn, state.board());
        }
    }

    /// Packs a state into one number: the dice, then 16 bits for the bops and 16 for each pawn.
    #[inline]
    fn key(&self, state: &TurnState<'_>, marks: BlockadeMarks, dice_bits: u32) -> u128 {
        let mut pawns: [u16; 4] =
            std::array::from_fn(|id| u16::from_be_bytes([marks[id], state.own_progress[id]]));
        if !self.tells_pawns_apart {
            pawns.sort_unstable();
        }

        let mut key = u128::from(dice_bits) << 16 | u128::from(state.bopped);
        for pawn in pawns {
            key = key << 16 | u128::from(pawn);
        }
        key
    }

    /// Remembers `key`, and returns whether it is new.
    #[inline]
    fn mark_visited(&mut self, key: u128) -> bool {
        if self.visited.len() < SMALL_SET_CAPACITY {
            self.visited.insert(key)
        } else {
            !self.visited.contains(&key) && self.visited_overflow.insert(key)
        }
    }
}

#[inline]
fn blockade_marks(own_progress: [u8; 4]) -> BlockadeMarks {
    own_progress.map(|progress| {
        let pawns_there = own_progress.iter().filter(|&&other| other == progress).count();
        let is_blockade = pawns_there == 2 && progress != START && progress != HOME;
        if is_blockade { progress } else { 0 }
    })
}
