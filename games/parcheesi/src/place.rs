//! Places as the protocol numbers them, and as *progress*: steps along one colour's own path.
//!
//! Progress counts from the square after the colour's exit, so every move is an addition.

use std::fmt;

use crate::Color;

pub(crate) const START: u8 = 0;
pub(crate) const ENTRY: u8 = 5;
pub(crate) const RING: u8 = 68;
pub(crate) const ROW: u8 = 7;
pub(crate) const HOME: u8 = RING + ROW + 1;

/// Where a pawn is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Place {
    /// Waiting to enter.
    Start,
    /// On the ring, at square 0 to 67.
    Ring(u8),
    /// In its own home row, at square 0 to 6.
    Row(u8),
    /// Finished.
    Home,
}

impl Place {
    /// Whether this is one of the ring's twelve safeties.
    pub fn is_safety(self) -> bool {
        matches!(self, Self::Ring(square) if is_safety(square))
    }

    /// How far a pawn of `color` has come here: 0 at start, 5 on entering, 68 on its exit, 76 at
    /// home. `None` if there is no such square.
    #[inline]
    pub fn progress(self, color: Color) -> Option<u8> {
        match self {
            Self::Start => Some(START),
            Self::Ring(square) => {
                (square < RING).then(|| (square + RING - 1 - color.exit()) % RING + 1)
            }
            Self::Row(square) => (square < ROW).then(|| RING + 1 + square),
            Self::Home => Some(HOME),
        }
    }

    #[inline]
    pub(crate) fn at(progress: u8, color: Color) -> Self {
        match progress {
            START => Self::Start,
            1..=RING => Self::Ring((progress + color.exit()) % RING),
            HOME.. => Self::Home,
            _ => Self::Row(progress - RING - 1),
        }
    }
}

/// The board looks the same from each side, so this holds for squares and for progress alike.
pub(crate) fn is_safety(square: u8) -> bool {
    matches!(square % 17, 0 | 5 | 12)
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Start => f.write_str("start"),
            Self::Ring(square) => write!(f, "square {square}"),
            Self::Row(square) => write!(f, "home row square {square}"),
            Self::Home => f.write_str("home"),
        }
    }
}
