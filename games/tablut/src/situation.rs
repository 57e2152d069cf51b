use std::fmt;

use crate::bits::EDGE;
use crate::{IllegalMove, Move, Position, State, Turn};

/// The positions that the server remembers: those that moves have led to since the last capture.
/// The first position of a game is not among them, so it may come back once.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct History {
    seen: Vec<Position>,
    cache: Option<usize>,
}

impl History {
    /// Remembers only the last `cache + 1` positions, as the server does with `-c`.
    pub fn with_cache(cache: usize) -> Self {
        Self { seen: Vec::new(), cache: Some(cache) }
    }

    /// Remembers the `state` that a move has led to, and makes it a draw if it has come before.
    pub fn record(&mut self, mut state: State) -> State {
        let Some(position) = state.position() else { return state };
        let pieces = |position: &Position| position.board.occupied().count_ones();
        if self.seen.last().is_some_and(|last| pieces(last) != pieces(&position)) {
            self.seen.clear();
        }
        if self.seen.contains(&position) {
            state.turn = Turn::Draw;
        }
        if self.cache.is_some_and(|cache| self.seen.len() > cache) {
            self.seen.remove(0);
        }
        self.seen.push(position);
        state
    }

    /// The remembered positions, oldest first.
    pub fn seen(&self) -> &[Position] {
        &self.seen
    }
}

/// A position in which the side to move has a move, and the positions that would be a draw.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Situation {
    position: Position,
    seen: Vec<Position>,
}

impl Situation {
    /// `None` if the king has escaped, or the side to move has no move.
    pub fn new(position: Position, seen: &[Position]) -> Option<Self> {
        let is_open = position.board.king.bit() & EDGE == 0 && position.count_moves() > 0;
        is_open.then(|| Self { position, seen: seen.to_vec() })
    }

    /// The position to move in.
    pub fn position(&self) -> &Position {
        &self.position
    }

    /// The positions that end the game in a draw if they come again.
    pub fn seen(&self) -> &[Position] {
        &self.seen
    }

    /// The state after `step`, which may be a draw, or the first rule that it breaks.
    pub fn play(&self, step: Move) -> Result<State, IllegalMove> {
        let state = self.position.play(step)?;
        let repeats = state.position().is_some_and(|next| self.seen.contains(&next));
        Ok(if repeats { State { turn: Turn::Draw, ..state } } else { state })
    }
}

impl fmt::Display for Situation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        State::from(self.position).fmt(f)
    }
}
