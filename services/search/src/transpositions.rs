use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use crate::Score;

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
    pub code: u16,
    pub score: Score,
    pub depth: i32,
    pub bound: Bound,
}

/// Findings by position. Each is one word, so threads share the table with no lock.
pub(crate) struct Transpositions(Box<[AtomicU64]>);

/// The bits of an entry that hold the same bits of its key. The index comes from the low bits.
const CHECK: u64 = !0 << 40;

impl Transpositions {
    /// Room for about `positions`, within 32 kB to 128 MB.
    pub fn new(positions: u64) -> Self {
        let entries = positions.clamp(1 << 12, 1 << 24).next_power_of_two();
        Self((0..entries).map(|_| AtomicU64::new(0)).collect())
    }

    #[inline]
    fn slot(&self, key: u64) -> &AtomicU64 {
        &self.0[key as usize & (self.0.len() - 1)]
    }

    #[inline]
    pub fn get(&self, key: u64) -> Option<Finding> {
        let entry = self.slot(key).load(Relaxed);
        let bound = [None, Some(Bound::AtMost), Some(Bound::AtLeast), Some(Bound::Exact)]
            [entry as usize % 4]?;
        let (depth, score, code) =
            (i32::from(entry as u8 >> 2), (entry >> 8) as i16, (entry >> 24) as u16);
        ((entry ^ key) & CHECK == 0).then_some(Finding { code, score: score.into(), depth, bound })
    }

    #[inline]
    pub fn put(&self, key: u64, Finding { code, score, depth, bound }: Finding) {
        let fields = u64::from(code) << 24
            | u64::from(score as u16) << 8
            | (depth.clamp(0, 63) as u64) << 2
            | bound as u64;
        self.slot(key).store(key & CHECK | fields, Relaxed);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_finding_comes_back_whole_and_only_for_its_key() {
        let (table, key) = (Transpositions::new(0), 0xdead_beef_0000_0001);
        let finding =
            Finding { code: u16::MAX, score: -crate::WIN, depth: 63, bound: Bound::AtMost };
        assert_eq!(table.get(0), None);
        table.put(key, finding);
        assert_eq!((table.get(key), table.get(key ^ 1 << 63)), (Some(finding), None));
    }
}
