//! The rule of a draw by repetition.

use crate::{Position, State, Turn};

/// The positions that the server remembers: those that moves have led to since the last capture.
/// The first position of a game is not among them, so it may come back once.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct History {
    seen: Vec<Position>,
    /// The server's `-c` option. `None` means that there is no limit.
    cache: Option<usize>,
}

impl History {
    /// Remembers only the last `cache + 1` positions, as the server does with `-c`.
    pub fn with_cache(cache: usize) -> Self {
        Self { seen: Vec::new(), cache: Some(cache) }
    }

    /// Remembers the `state` that a move has led to. Returns it, as a draw if it has come before.
    pub fn record(&mut self, mut state: State) -> State {
        let Some(position) = state.position() else { return state };

        // No position from before a capture can come again.
        if let Some(last) = self.seen.last()
            && last.board.piece_count() != position.board.piece_count()
        {
            self.seen.clear();
        }

        if self.seen.contains(&position) {
            state.turn = Turn::Draw;
        }

        let is_full = self.cache.is_some_and(|cache| self.seen.len() > cache);
        if is_full {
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
