//! The rule of a draw by repetition.

use crate::{Position, Side, State, Turn};

/// The words of a [`Filter`]. With 512 bits, few of a real game's positions share one.
const FILTER_WORDS: usize = 8;
/// An odd number near 2^64 divided by the golden ratio. Multiplying by it mixes bits upwards.
const MIXER: u64 = 0x9e37_79b9_7f4a_7c15;

/// The positions that the server remembers: those that moves have led to since the last capture.
/// The first position of a game is not among them, so it may come back once.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct History {
    seen: Vec<Position>,
    /// The server's `-c` option. `None` means that there is no limit.
    cache: Option<usize>,
    /// How many pieces each position in `seen` has.
    piece_count: u32,
    filter: Filter,
}

/// Has a bit set for each position in a history, so that a new one seldom needs a search of it.
#[derive(Clone, Debug, Default)]
struct Filter([u64; FILTER_WORDS]);

impl Filter {
    /// Adds `position`, and returns whether it may have been there already.
    fn insert(&mut self, position: &Position) -> bool {
        let pieces =
            position.board.pieces(Side::White) ^ (position.board.pieces(Side::Black) << 40);
        let folded = (pieces as u64).wrapping_mul(MIXER) ^ (pieces >> 64) as u64;
        let hash = (folded.wrapping_mul(MIXER) >> 55) as usize;

        let (word, bit) = (&mut self.0[hash / 64], 1 << (hash % 64));
        let was_set = *word & bit != 0;
        *word |= bit;
        was_set
    }
}

/// A filter only saves time, so it makes no difference between two histories.
impl PartialEq for Filter {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl Eq for Filter {}

impl History {
    /// Remembers only the last `cache + 1` positions, as the server does with `-c`.
    pub fn with_cache(cache: usize) -> Self {
        Self { cache: Some(cache), ..Self::default() }
    }

    /// Remembers the `state` that a move has led to. Returns it, as a draw if it has come before.
    pub fn record(&mut self, mut state: State) -> State {
        let Some(position) = state.position() else { return state };

        // No position from before a capture can come again.
        if self.piece_count != position.board.piece_count() {
            self.piece_count = position.board.piece_count();
            self.seen.clear();
            self.filter = Filter::default();
        }

        if self.filter.insert(&position) && self.seen.contains(&position) {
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
