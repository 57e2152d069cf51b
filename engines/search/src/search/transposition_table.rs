//! The transposition table: a cache of search results, by position.
//!
//! An entry is packed into one atomic word, so that threads can share the table without a lock.
//!
//! | bits     | content                                    |
//! |----------|--------------------------------------------|
//! | 40 to 63 | the same bits of the position's key        |
//! | 24 to 39 | the best move                              |
//! | 8 to 23  | the score                                  |
//! | 2 to 7   | the depth                                  |
//! | 0 and 1  | the [`Bound`], or zero in an unused slot   |

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use super::window::Window;
use crate::score::is_proved;
use crate::{PackedMove, Score};

/// The low bits of a key choose the slot. These high bits tell the keys of one slot apart.
const KEY_MASK: u64 = !0 << 40;
const MOVE_SHIFT: u32 = 24;
const SCORE_SHIFT: u32 = 8;
const DEPTH_SHIFT: u32 = 2;
const MAX_DEPTH: i32 = 63;
const BOUND_MASK: usize = 0b11;

/// The smallest table takes 32 kB.
const MIN_ENTRIES: u64 = 1 << 12;
/// The largest table takes 128 MB.
const MAX_ENTRIES: u64 = 1 << 24;

/// How a stored score relates to the true score.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Bound {
    /// The true score is at most the stored one: no move beat alpha.
    Upper = 1,
    /// The true score is at least the stored one: a move caused a cutoff.
    Lower = 2,
    Exact = 3,
}

/// The bound that each value of its two bits stands for.
const BOUNDS: [Option<Bound>; 4] =
    [None, Some(Bound::Upper), Some(Bound::Lower), Some(Bound::Exact)];

/// The result of an earlier search of a position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Entry {
    pub best_move: PackedMove,
    pub score: Score,
    pub depth: i32,
    pub bound: Bound,
}

impl Entry {
    /// Whether the score is exact, or shows that the true score is outside `window`.
    #[inline(always)]
    pub fn is_conclusive(&self, window: Window) -> bool {
        match self.bound {
            Bound::Upper => self.score <= window.alpha,
            Bound::Lower => self.score >= window.beta,
            Bound::Exact => true,
        }
    }
}

/// A power of two of slots. A new entry always replaces the old one in its slot.
#[derive(Clone, Copy)]
pub(super) struct TranspositionTable<'a>(&'a [AtomicU64]);

impl<'a> TranspositionTable<'a> {
    /// A table of about `entries` slots in `memory`, which grows if it must. What an earlier table
    /// of the same size left in `memory` can still be found.
    pub fn new(memory: &'a mut Vec<AtomicU64>, entries: u64) -> Self {
        let slots = entries.clamp(MIN_ENTRIES, MAX_ENTRIES).next_power_of_two() as usize;
        if memory.len() < slots {
            *memory = zeroed_slots(slots);
        }
        Self(&memory[..slots])
    }

    /// The entry for a position that is `ply` plies from the root.
    #[inline(always)]
    pub fn probe(&self, key: u64, ply: usize) -> Option<Entry> {
        let word = self.slot(key).load(Relaxed);
        if (word ^ key) & KEY_MASK != 0 {
            return None;
        }
        let bound = BOUNDS[word as usize & BOUND_MASK]?;
        let stored_score = Score::from((word >> SCORE_SHIFT) as i16);
        Some(Entry {
            best_move: (word >> MOVE_SHIFT) as PackedMove,
            score: shorten_proof(stored_score, -(ply as Score)),
            depth: i32::from(word as u8 >> DEPTH_SHIFT),
            bound,
        })
    }

    /// Stores the entry for a position that is `ply` plies from the root.
    #[inline(always)]
    pub fn store(&self, key: u64, ply: usize, entry: Entry) {
        let stored_score = shorten_proof(entry.score, ply as Score);
        let word = (key & KEY_MASK)
            | u64::from(entry.best_move) << MOVE_SHIFT
            | u64::from(stored_score as u16) << SCORE_SHIFT
            | (entry.depth.clamp(0, MAX_DEPTH) as u64) << DEPTH_SHIFT
            | entry.bound as u64;
        self.slot(key).store(word, Relaxed);
    }

    #[inline(always)]
    fn slot(&self, key: u64) -> &'a AtomicU64 {
        &self.0[key as usize & (self.0.len() - 1)]
    }
}

/// The compiler turns this into one allocation of zeroed pages. They cost neither time nor memory
/// until they are used, so a search that is cut short pays only for its part.
fn zeroed_slots(count: usize) -> Vec<AtomicU64> {
    vec![0; count].into_iter().map(AtomicU64::new).collect()
}

/// Brings a proved win or loss `plies` nearer. Any other score is unchanged.
///
/// The search counts the plies to the end of the game from its root. The table counts them from the
/// stored position, which may be reached again at another ply.
#[inline(always)]
fn shorten_proof(score: Score, plies: Score) -> Score {
    if is_proved(score) { score + plies * score.signum() } else { score }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::score::WIN;

    #[test]
    fn an_entry_is_read_back_unchanged_and_only_for_its_key() {
        let mut memory = Vec::new();
        let table = TranspositionTable::new(&mut memory, 0);
        assert_eq!(table.probe(0, 0), None);

        let key = 0xdead_beef_0000_0001;
        let entry = Entry { best_move: u16::MAX, score: 7 - WIN, depth: 63, bound: Bound::Upper };
        table.store(key, 3, entry);
        assert_eq!(table.probe(key, 3), Some(entry));

        let other_key_of_the_slot = key ^ (1 << 63);
        assert_eq!(table.probe(other_key_of_the_slot, 3), None);
        // From two plies nearer the root, the loss is two plies nearer too.
        assert_eq!(table.probe(key, 1).unwrap().score, 5 - WIN);
    }
}
