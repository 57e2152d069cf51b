use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use crate::score::PROVED;
use crate::{Score, Step};

/// What a stored score says of the true one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Bound {
    AtMost = 1,
    AtLeast = 2,
    Exact = 3,
}

/// What an earlier search of a position found.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Finding {
    pub step: Step,
    pub score: Score,
    pub depth: i32,
    pub bound: Bound,
}

impl Finding {
    /// Whether the score is on the far side of `alpha` or `beta` for certain, or exact.
    #[inline(always)]
    pub fn settles(&self, alpha: Score, beta: Score) -> bool {
        match self.bound {
            Bound::AtMost => self.score <= alpha,
            Bound::AtLeast => self.score >= beta,
            Bound::Exact => true,
        }
    }
}

/// Findings by position. Each is one word, so threads share the table with no lock.
#[derive(Clone, Copy)]
pub(crate) struct Transpositions<'a>(&'a [AtomicU64]);

/// The bits of an entry that hold the same bits of its key. The index comes from the low bits.
const CHECK: u64 = !0 << 40;

impl<'a> Transpositions<'a> {
    /// A table in `memory`, with room for about `positions`, within 32 kB to 128 MB. What an earlier
    /// table of the same size left there still counts.
    pub fn within(memory: &'a mut Vec<AtomicU64>, positions: u64) -> Self {
        let entries = positions.clamp(1 << 12, 1 << 24).next_power_of_two() as usize;
        memory.resize_with(entries.max(memory.len()), AtomicU64::default);
        Self(&memory[..entries])
    }

    #[inline(always)]
    pub fn slot(&self, key: u64) -> &'a AtomicU64 {
        &self.0[key as usize & (self.0.len() - 1)]
    }

    /// The finding for a position that is `ply` plies from the root.
    #[inline(always)]
    pub fn get(&self, key: u64, ply: usize) -> Option<Finding> {
        let entry =
            Some(self.slot(key).load(Relaxed)).filter(|entry| (entry ^ key) & CHECK == 0)?;
        let bound = [None, Some(Bound::AtMost), Some(Bound::AtLeast), Some(Bound::Exact)]
            [entry as usize % 4]?;
        let score = shift_proved(((entry >> 8) as i16).into(), -(ply as Score));
        Some(Finding { step: (entry >> 24) as u16, score, depth: (entry as u8 >> 2).into(), bound })
    }

    #[inline(always)]
    pub fn put(&self, key: u64, ply: usize, Finding { step, score, depth, bound }: Finding) {
        let fields = u64::from(step) << 24
            | u64::from(shift_proved(score, ply as Score) as u16) << 8
            | (depth.clamp(0, 63) as u64) << 2
            | bound as u64;
        self.slot(key).store(key & CHECK | fields, Relaxed);
    }
}

/// The table counts the plies to a win from its position, and the search from its root.
#[inline(always)]
fn shift_proved(score: Score, plies: Score) -> Score {
    if score.abs() >= PROVED { score + plies * score.signum() } else { score }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::score::WIN;

    #[test]
    fn a_finding_comes_back_whole_and_only_for_its_key() {
        let (mut memory, key) = (Vec::new(), 0xdead_beef_0000_0001);
        let table = Transpositions::within(&mut memory, 0);
        let finding = Finding { step: u16::MAX, score: 7 - WIN, depth: 63, bound: Bound::AtMost };
        assert_eq!(table.get(0, 0), None);
        table.put(key, 3, finding);
        assert_eq!((table.get(key, 3), table.get(key ^ 1 << 63, 3)), (Some(finding), None));
        assert_eq!(table.get(key, 1).unwrap().score, 5 - WIN);
    }
}
