//! The server's message: a board, and whose turn it is or who has won.

use std::fmt;

use crate::{Board, Position, Side, Turn};

/// What the server sends after every move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct State {
    /// The pieces. A captured king stays on the board.
    pub board: Board,
    /// Who moves next, or the result.
    pub turn: Turn,
}

impl State {
    /// The position to move in, unless the game is over.
    #[inline]
    pub fn position(&self) -> Option<Position> {
        self.turn.side().map(|side| Position { board: self.board, side })
    }

    /// The position to move in, if it is the turn of `side`.
    pub(crate) fn position_for(&self, side: Side) -> Option<Position> {
        self.position().filter(|position| position.side == side)
    }

    /// The same board, with the game lost by `loser`.
    pub(crate) fn lost_by(self, loser: Side) -> Self {
        Self { turn: loser.opponent().wins(), ..self }
    }

    /// This state, or a loss for the side to move if it has no move.
    ///
    /// The official server never sends that loss. It waits for the side to time out.
    pub(crate) fn ended_if_stuck(self) -> Self {
        match self.position() {
            Some(position) if position.count_moves() == 0 => self.lost_by(position.side),
            _ => self,
        }
    }
}

impl From<Position> for State {
    fn from(position: Position) -> Self {
        Self { board: position.board, turn: position.side.to_move() }
    }
}

impl fmt::Display for State {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}\n{}", self.board, self.turn)
    }
}
