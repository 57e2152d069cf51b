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
type ScoredMove = i32;

/// Lower than every scored move.
const NONE_LEFT: ScoredMove = ScoredMove::MIN;

/// Gives the moves of one position, the most promising first.
pub(super) struct MovePicker {
    /// The stage of the move that was picked last.
    pub stage: Stage,
    /// All the moves of that stage, unsorted.
    moves: ArrayVec<ScoredMove, MAX_MOVES>,
    /// The moves that are lower than this have not been picked yet.
    last_picked: ScoredMove,
    table_move: PackedMove,
    is_threatened: bool,
}

impl MovePicker {
    #[inline(always)]
    pub fn new(node: &impl Node, is_threatened: bool, table_move: PackedMove) -> Self {
        let mut moves = ArrayVec::new();
        // Two positions can share an entry of the table, so its move may be illegal here.
        if table_move != NO_MOVE && node.is_legal(table_move) {
            moves.push(table_move.into());
        }
        let last_picked = ScoredMove::MAX;
        Self { stage: Stage::TableMove, moves, last_picked, table_move, is_threatened }
    }

    /// The next move of any stage up to `last_stage`. Within a stage, a higher `score` comes first.
    #[inline(always)]
    pub fn next(
        &mut self,
        node: &impl Node,
        last_stage: Stage,
        score: impl Fn(PackedMove) -> Score,
    ) -> Option<PackedMove> {
        while self.stage <= last_stage {
            if let Some(packed) = self.pick_best() {
                return Some(packed);
            }

            let kind = self.start_next_stage(last_stage)?;
            node.generate_moves(
                kind,
                #[inline(always)]
                |packed| {
                    if packed != self.table_move {
                        self.moves.push(score(packed) << 16 | ScoredMove::from(packed));
                    }
                },
            );
        }
        None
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
        self.last_picked = ScoredMove::MAX;
        Some(kind)
    }

    /// The best move of this stage that has not been picked.
    ///
    /// Most positions have a cutoff after a move or two, so a vectorised scan for each move is
    /// faster than a sort.
    #[inline(always)]
    fn pick_best(&mut self) -> Option<PackedMove> {
        let mut best = NONE_LEFT;
        for &scored in &self.moves {
            let candidate = if scored < self.last_picked { scored } else { NONE_LEFT };
            best = best.max(candidate);
        }
        self.last_picked = best;
        (best != NONE_LEFT).then_some(best as PackedMove)
    }
}
