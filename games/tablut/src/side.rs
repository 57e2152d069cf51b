//! The two sides, and the server's word for whose turn it is.

use std::fmt;

use serde::{Deserialize, Serialize};

/// A player. White has the king, and moves first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs, reason = "the names say it all")]
pub enum Side {
    White,
    Black,
}

/// The name of each side, in the order of [`Side::ALL`].
pub(crate) const SIDE_NAMES: [&str; 2] = ["white", "black"];

impl Side {
    /// Both sides, in the order of play.
    pub const ALL: [Self; 2] = [Self::White, Self::Black];

    /// The other side.
    #[inline]
    pub fn opponent(self) -> Self {
        match self {
            Self::White => Self::Black,
            Self::Black => Self::White,
        }
    }

    /// The [`Turn`] that says that this side is to move.
    #[inline]
    pub fn to_move(self) -> Turn {
        match self {
            Self::White => Turn::White,
            Self::Black => Turn::Black,
        }
    }

    /// The [`Turn`] that says that this side has won.
    #[inline]
    pub fn wins(self) -> Turn {
        match self {
            Self::White => Turn::WhiteWin,
            Self::Black => Turn::BlackWin,
        }
    }

    /// This side's index in the order of play.
    pub(crate) fn seat(self) -> usize {
        self as usize
    }
}

impl fmt::Display for Side {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(SIDE_NAMES[self.seat()])
    }
}

/// The server's `turn`: who moves next, or how the game ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "UPPERCASE")]
#[allow(missing_docs, reason = "the names are the server's")]
pub enum Turn {
    White,
    Black,
    WhiteWin,
    BlackWin,
    Draw,
}

impl Turn {
    /// The side that moves next, unless the game is over.
    #[inline]
    pub fn side(self) -> Option<Side> {
        match self {
            Self::White => Some(Side::White),
            Self::Black => Some(Side::Black),
            Self::WhiteWin | Self::BlackWin | Self::Draw => None,
        }
    }

    pub(crate) fn is_game_over(self) -> bool {
        self.side().is_none()
    }
}

/// A result displays in the spec's words: `WHITE WINS!`, `BLACK WINS!` or `DRAW!`.
impl fmt::Display for Turn {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::White => "white to move",
            Self::Black => "black to move",
            Self::WhiteWin => "WHITE WINS!",
            Self::BlackWin => "BLACK WINS!",
            Self::Draw => "DRAW!",
        })
    }
}
