//! What a square holds, in the server's terms.

use serde::{Deserialize, Serialize};

/// What is on a square.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "UPPERCASE")]
pub enum Pawn {
    /// Nothing. An empty camp square is also `Empty`.
    Empty,
    /// A white soldier.
    White,
    /// A black soldier.
    Black,
    /// The king.
    King,
    /// The throne, once the king has left it.
    Throne,
}

impl Pawn {
    const ALL: [Self; 5] = [Self::Empty, Self::White, Self::Black, Self::King, Self::Throne];

    /// The letter for this in a board's text.
    pub(crate) fn letter(self) -> char {
        match self {
            Self::Empty => '.',
            Self::White => 'W',
            Self::Black => 'B',
            Self::King => 'K',
            Self::Throne => 'T',
        }
    }

    pub(crate) fn from_letter(letter: char) -> Option<Self> {
        Self::ALL.into_iter().find(|pawn| pawn.letter() == letter)
    }
}
