//! Move ordering. Moves are generated in stages, so that an early cutoff saves the later stages.

use arrayvec::ArrayVec;

use crate::node::{MAX_MOVES, NO_MOVE};
use crate::{MoveKind, Node, PackedMove, Score};

/// The groups of moves, in the order in which they are tried.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Stage {
    /// The best move of an earlier search, from the transposition table.
    TableMove,
    /// The noisy moves, or all the defences if the side to move is threatened.
    Tactical,
    Quiet,
}

/// A move in the low 16 bits, and its score in the high 16. Comparing two compares their scores,
/// and no two moves are equal.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct ScoredMove(i32);

impl ScoredMove {
    /// Lower than every move.
    const LOWEST: Self = Self(i32::MIN);
    /// Higher than every move.
    const HIGHEST: Self = Self(i32::MAX);

    #[inline(always)]
    fn unscored(packed: PackedMove) -> Self {
        Self(packed.into())
    }

    #[inline(always)]
    pub fn set_score(&mut self, score: Score) {
        const MAX_SCORE: Score = i16::MAX as Score;
        self.0 = score.clamp(-MAX_SCORE, MAX_SCORE) << 16 | i32::from(self.packed());
    }

    #[inline(always)]
    pub fn packed(self) -> PackedMove {
        self.0 as PackedMove
    }

    #[inline(always)]
    fn score(self) -> Score {
        self.0 >> 16
    }
}

/// Gives the moves of one position, the most promising first.
pub(super) struct MovePicker {
    /// The stage of the move that was picked last.
    pub stage: Stage,
    /// All the moves of that stage, unsorted.
    moves: ArrayVec<ScoredMove, MAX_MOVES>,
    /// The moves that are lower than this have not been picked yet.
    last_picked: ScoredMove,
    /// The highest score in this stage.
    top_score: Score,
    table_move: PackedMove,
    is_threatened: bool,
}

impl MovePicker {
    #[inline(always)]
    pub fn new(node: &impl Node, is_threatened: bool, table_move: PackedMove) -> Self {
        let mut moves = ArrayVec::new();
        // Two positions can share an entry of the table, so its move may be illegal here.
        if table_move != NO_MOVE && node.is_legal(table_move) {
            moves.push(ScoredMove::unscored(table_move));
        }
        Self {
            stage: Stage::TableMove,
            moves,
            last_picked: ScoredMove::HIGHEST,
            top_score: Score::MIN,
            table_move,
            is_threatened,
        }
    }

    /// The next move of any stage up to `last_stage`. `score` is given the moves of each new stage,
    /// and a higher score comes first.
    #[inline(always)]
    pub fn next(
        &mut self,
        node: &impl Node,
        last_stage: Stage,
        mut score: impl FnMut(Stage, &mut [ScoredMove]),
    ) -> Option<PackedMove> {
        while self.stage <= last_stage {
            if let Some(packed) = self.pick_best() {
                if packed != self.table_move || self.stage == Stage::TableMove {
                    return Some(packed);
                }
                continue;
            }

            let kind = self.start_next_stage(last_stage)?;
            node.generate_moves(
                kind,
                #[inline(always)]
                |packed| self.moves.push(ScoredMove::unscored(packed)),
            );
            if self.moves.len() > 1 {
                score(self.stage, &mut self.moves);
            }
        }
        None
    }

    /// How far the score of the move that was picked last is below the highest of its stage.
    #[inline(always)]
    pub fn gap(&self) -> Score {
        self.top_score - self.last_picked.score()
    }

    /// Goes on to the next stage, if there is one, and returns the kind of moves that it needs.
    #[inline(always)]
    fn start_next_stage(&mut self, last_stage: Stage) -> Option<MoveKind> {
        let kind = match self.stage {
            Stage::TableMove if self.is_threatened => MoveKind::Defences,
            Stage::TableMove => MoveKind::Noisy,
            Stage::Tactical if !self.is_threatened && last_stage == Stage::Quiet => MoveKind::Quiet,
            Stage::Tactical | Stage::Quiet => return None,
        };
        self.stage = if kind == MoveKind::Quiet { Stage::Quiet } else { Stage::Tactical };
        self.moves.clear();
        self.last_picked = ScoredMove::HIGHEST;
        self.top_score = Score::MIN;
        Some(kind)
    }

    /// The best move of this stage that has not been picked.
    ///
    /// Most positions have a cutoff after a move or two, so a vectorised scan for each move is
    /// faster than a sort.
    #[inline(always)]
    fn pick_best(&mut self) -> Option<PackedMove> {
        let mut best = ScoredMove::LOWEST.0;
        for &ScoredMove(scored) in &self.moves {
            let candidate = if scored < self.last_picked.0 { scored } else { ScoredMove::LOWEST.0 };
            best = best.max(candidate);
        }
        self.last_picked = ScoredMove(best);
        self.top_score = self.top_score.max(self.last_picked.score());
        (self.last_picked != ScoredMove::LOWEST).then_some(self.last_picked.packed())
    }
}
