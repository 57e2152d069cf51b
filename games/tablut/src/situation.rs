//! All that a player needs to choose a move.

use std::fmt;

use crate::bits::EDGE;
use crate::{IllegalMove, Move, Position, State, Turn};

/// A position in which the side to move has a move, and the positions that would be a draw.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Situation {
    position: Position,
    seen: Vec<Position>,
}

impl Situation {
    /// Returns `None` if the king has escaped, or the side to move has no move.
    pub fn new(position: Position, seen: &[Position]) -> Option<Self> {
        let king_has_escaped = position.board.king().is_in(EDGE);
        if king_has_escaped || position.count_moves() == 0 {
            return None;
        }
        Some(Self { position, seen: seen.to_vec() })
    }

    /// The position to move in.
    #[inline]
    pub fn position(&self) -> &Position {
        &self.position
    }

    /// The positions that end the game in a draw if they come again.
    #[inline]
    pub fn seen(&self) -> &[Position] {
        &self.seen
    }

    /// The state after `chosen`, which may be a draw, or the first rule that it breaks.
    pub fn play(&self, chosen: Move) -> Result<State, IllegalMove> {
        let mut state = self.position.play(chosen)?;
        let is_repetition = state.position().is_some_and(|next| self.seen.contains(&next));
        if is_repetition {
            state.turn = Turn::Draw;
        }
        Ok(state)
    }
}

impl fmt::Display for Situation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        State::from(self.position).fmt(f)
    }
}
