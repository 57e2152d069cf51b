//! Which move to try next, generating as few as will do.

use arrayvec::ArrayVec;

use crate::{Kind, MOTIFS, Node, Score, Step};

pub(crate) const NO_STEP: Step = Step::MAX;
/// No motif's history goes further than this, so the sum of three fits in 16 bits.
const HISTORY_LIMIT: Score = 1 << 12;
/// What a cutoff is worth, times the square of its depth.
const HISTORY_STEP: Score = 128;

/// By side and motif: how often such a move has cut a search off, less how often it failed to.
pub(crate) struct History(Box<[[i16; MOTIFS]; 2]>);

impl Default for History {
    fn default() -> Self {
        Self(Box::new([[0; MOTIFS]; 2]))
    }
}

impl History {
    #[inline(always)]
    pub fn of(&self, side: usize, [a, b, c]: [usize; 3]) -> Score {
        let table = &self.0[side % 2];
        Score::from(table[a % MOTIFS] + table[b % MOTIFS] + table[c % MOTIFS])
    }

    /// Rewards the last of `tried`, which cut the search off, and marks the others down.
    #[inline(always)]
    pub fn learn(&mut self, node: &impl Node, tried: &[Step], depth: i32) {
        let (table, motifs) = (&mut self.0[node.side() % 2], node.motifs());
        let size = (HISTORY_STEP * depth * depth).min(HISTORY_LIMIT / 4);
        for (index, &step) in tried.iter().enumerate() {
            let bonus = if index + 1 == tried.len() { size } else { -size };
            for motif in motifs(step) {
                let entry = &mut table[motif % MOTIFS];
                *entry += (bonus - Score::from(*entry) * size / HISTORY_LIMIT) as i16;
            }
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Stage {
    /// The best move of an earlier search.
    Remembered,
    /// Noisy moves, or all the defences.
    Urgent,
    Quiet,
}

/// The moves of one position, stage by stage.
pub(crate) struct Picker {
    /// The stage of the move that was picked last.
    pub stage: Stage,
    /// Each move of the stage, with its worth in the upper half.
    ranked: ArrayVec<i32, 256>,
    /// The entry that was picked last.
    ceiling: i32,
    remembered: Step,
    threatened: bool,
}

impl Picker {
    #[inline(always)]
    pub fn new(node: &impl Node, threatened: bool, remembered: Step) -> Self {
        let mut ranked = ArrayVec::new();
        if remembered != NO_STEP && node.allows(remembered) {
            ranked.push(remembered.into());
        }
        Self { stage: Stage::Remembered, ranked, ceiling: i32::MAX, remembered, threatened }
    }

    /// The next move of a stage up to `last`. `worth` ranks the moves within a stage.
    #[inline(always)]
    pub fn next(
        &mut self,
        node: &impl Node,
        last: Stage,
        worth: impl Fn(Step) -> Score,
    ) -> Option<Step> {
        while self.stage <= last {
            if let Some(step) = self.best_left() {
                return Some(step);
            }
            let kind;
            (self.stage, kind) = match (self.stage, self.threatened) {
                (Stage::Remembered, true) => (Stage::Urgent, Kind::Defences),
                (Stage::Remembered, false) => (Stage::Urgent, Kind::Noisy),
                (Stage::Urgent, false) if last == Stage::Quiet => (Stage::Quiet, Kind::Quiet),
                _ => break,
            };
            self.ranked.clear();
            self.ceiling = i32::MAX;
            node.moves(
                kind,
                #[inline(always)]
                |step| {
                    if step != self.remembered {
                        self.ranked.push(worth(step) << 16 | i32::from(step));
                    }
                },
            );
        }
        None
    }

    /// Most nodes are cut off after a move or two, so a vectorised scan for each beats a sort.
    #[inline(always)]
    fn best_left(&mut self) -> Option<Step> {
        let mut best = i32::MIN;
        for &entry in &self.ranked {
            best = best.max(if entry < self.ceiling { entry } else { i32::MIN });
        }
        self.ceiling = best;
        (best != i32::MIN).then_some(best as Step)
    }
}
