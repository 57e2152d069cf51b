//! Checks a move against the rules, and names the first rule that it breaks.

use crate::bits::{CAMPS, reach};
use crate::{Move, Position, Side, Square, State};

/// The first rule that a move breaks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message documents its variant")]
pub enum IllegalMove {
    #[error("it is {side}'s turn, and {side} has no piece on {from}")]
    NotOwn { side: Side, from: Square },
    #[error("the piece on {0} must move to another square")]
    Standstill(Square),
    #[error("{0} is not along a row or a column")]
    Diagonal(Move),
    #[error("{step} is blocked by the piece on {square}")]
    Blocked { step: Move, square: Square },
    #[error("{0} enters or crosses the throne, which nobody may, not even the king")]
    Throne(Move),
    #[error("{step} enters or crosses the camp on {square}, which only a piece in that camp may")]
    Camp { step: Move, square: Square },
}

impl Position {
    /// The state after `chosen`, or the first rule that it breaks.
    ///
    /// A position alone cannot detect a draw by repetition. A [`History`](crate::History) does.
    pub fn play(&self, chosen: Move) -> Result<State, IllegalMove> {
        if !chosen.from.is_in(self.board.pieces(self.side)) {
            return Err(IllegalMove::NotOwn { side: self.side, from: chosen.from });
        }
        let reachable = reach(chosen.from.bit(), self.board.occupied());
        if !chosen.to.is_in(reachable) {
            return Err(self.why_unreachable(chosen, reachable));
        }

        let (next, wins) = self.after(chosen);
        let turn = if wins { self.side.wins() } else { next.side.to_move() };
        Ok(State { board: next.board, turn })
    }

    /// The rule that a move breaks, when its destination is not among the `reachable` squares.
    fn why_unreachable(&self, chosen: Move, reachable: u128) -> IllegalMove {
        let Move { from, to } = chosen;
        if from == to {
            return IllegalMove::Standstill(from);
        }
        if from.row() != to.row() && from.column() != to.column() {
            return IllegalMove::Diagonal(chosen);
        }

        // The obstacle is the first unreachable square on the way. At the latest, that is `to`.
        let mut obstacle = next_square(from, to);
        while obstacle.is_in(reachable) {
            obstacle = next_square(obstacle, to);
        }

        if obstacle.is_in(self.board.occupied()) {
            IllegalMove::Blocked { step: chosen, square: obstacle }
        } else if obstacle.is_in(CAMPS) {
            IllegalMove::Camp { step: chosen, square: obstacle }
        } else {
            IllegalMove::Throne(chosen)
        }
    }
}

/// The square after `from` on the way to `to`, which is another square in its row or its column.
fn next_square(from: Square, to: Square) -> Square {
    let index_change = if from.row() == to.row() { 1 } else { 9 };
    if from < to { Square(from.0 + index_change) } else { Square(from.0 - index_change) }
}
