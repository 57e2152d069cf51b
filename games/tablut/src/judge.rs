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
    /// The state after `step`, or the first rule that it breaks. A position alone cannot tell a
    /// draw by repetition: a [`History`](crate::History) does.
    pub fn play(&self, step: Move) -> Result<State, IllegalMove> {
        if self.board.pieces(self.side) & step.from.bit() == 0 {
            return Err(IllegalMove::NotOwn { side: self.side, from: step.from });
        }
        let reached = reach(step.from.bit(), self.board.occupied());
        if reached & step.to.bit() == 0 {
            return Err(self.obstacle(step, reached));
        }
        let (next, wins) = self.after(step);
        Ok(State {
            board: next.board,
            turn: if wins { self.side.wins() } else { next.side.to_move() },
        })
    }

    fn obstacle(&self, step: Move, reached: u128) -> IllegalMove {
        let (from, to) = (step.from, step.to);
        let stride = match (from.row() == to.row(), from.column() == to.column()) {
            (true, true) => return IllegalMove::Standstill(from),
            (false, false) => return IllegalMove::Diagonal(step),
            (true, false) => 1,
            (false, true) => 9,
        };
        let onward = |square: &Square| {
            Some(Square(if from < to { square.0 + stride } else { square.0 - stride }))
        };
        let square = std::iter::successors(onward(&from), |square| {
            (*square != to).then(|| onward(square))?
        })
        .find(|square| reached & square.bit() == 0)
        .unwrap_or(to);
        match square {
            _ if self.board.occupied() & square.bit() != 0 => IllegalMove::Blocked { step, square },
            _ if CAMPS & square.bit() != 0 => IllegalMove::Camp { step, square },
            _ => IllegalMove::Throne(step),
        }
    }
}
