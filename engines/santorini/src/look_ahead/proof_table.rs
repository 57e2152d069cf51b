//! Remembers in how many turns the opponent wins from a board.
//!
//! The search's transposition table keeps only part of each key, and so is wrong now and then. A
//! proof may never be, so this one keeps the whole board.

use rustc_hash::FxHashMap;
use turnwire_santorini::{Board, Color, Squares};
use turnwire_search::{Node, SYMMETRIES, apply_symmetry};

use crate::node::SearchNode;

/// The table is emptied when it has this many entries, which take about 70 MB.
const MAX_ENTRIES: usize = 1_800_000;
const WIDTH: usize = SearchNode::BOARD_WIDTH;

/// A whole board. It is the same whichever of a side's workers is which.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Key(u128);

#[derive(Default)]
pub(super) struct ProofTable(FxHashMap<Key, Bounds>);

/// A win within some turns is also one within any more, so two numbers hold all that is known.
#[derive(Clone, Copy, Default)]
struct Bounds {
    no_win_within: u8,
    win_within: Option<u8>,
}

impl Key {
    pub fn of(board: &Board) -> Self {
        Self::of_sets(square_sets(board))
    }

    /// The same key for a board and for all its rotations and reflections. This is slow.
    pub fn ignoring_symmetry(board: &Board) -> Self {
        let sets = square_sets(board);
        let keys =
            (0..SYMMETRIES).map(|symmetry| Self::of_sets(sets.map(|set| turn(set, symmetry))));
        keys.min().expect("there are symmetries")
    }

    fn of_sets(sets: [u32; 5]) -> Self {
        Self(sets.into_iter().fold(0, |key, set| key << (WIDTH * WIDTH) | u128::from(set)))
    }
}

impl ProofTable {
    /// Whether the opponent wins within `turns`, if that is known.
    pub fn get(&self, key: Key, turns: u8) -> Option<bool> {
        let bounds = self.0.get(&key)?;
        if turns <= bounds.no_win_within {
            return Some(false);
        }
        (turns >= bounds.win_within?).then_some(true)
    }

    /// Adds an answer that was not known.
    pub fn insert(&mut self, key: Key, turns: u8, wins: bool) {
        if self.0.len() >= MAX_ENTRIES {
            self.0.clear();
        }
        let bounds = self.0.entry(key).or_default();
        if wins {
            bounds.win_within = Some(turns);
        } else {
            bounds.no_win_within = turns;
        }
    }
}

/// A board as five sets of squares: the three binary digits of the heights, and each side's workers.
fn square_sets(board: &Board) -> [u32; 5] {
    let at_least = |height| board.at_least(height).bits();
    let workers = |color: Color| -> u32 {
        color.workers().iter().map(|&worker| board.square(worker).alone().bits()).sum()
    };
    let ones_digit = at_least(1) ^ at_least(2) ^ at_least(3) ^ at_least(4);
    let twos_digit = at_least(2) ^ at_least(4);
    let fours_digit = at_least(4);
    [ones_digit, twos_digit, fours_digit, workers(Color::Blue), workers(Color::White)]
}

/// The squares to which `symmetry` takes those of `set`.
fn turn(set: u32, symmetry: usize) -> u32 {
    let mut turned = 0;
    for index in Squares::ALL.iter().map(|square| square.index()) {
        let [row, column] = apply_symmetry([index / WIDTH, index % WIDTH], WIDTH, symmetry);
        turned |= (set >> index & 1) << (row * WIDTH + column);
    }
    turned
}
