//! Places as the protocol numbers them, and their conversion to and from a pawn's progress.

use std::fmt;

use crate::Color;
use crate::progress::{HOME, HOME_ROW_SQUARES, RING_SQUARES, START, is_safety};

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
    #[inline]
    pub fn is_safety(self) -> bool {
        matches!(self, Self::Ring(square) if is_safety(square))
    }

    /// How far a pawn of `color` has come here: 0 at start, 5 on entering, 68 on its exit, 76 at
    /// home. `None` if there is no such square.
    #[inline]
    pub fn progress(self, color: Color) -> Option<u8> {
        match self {
            Self::Start => Some(START),
            Self::Ring(square) if square < RING_SQUARES => {
                Some((square + RING_SQUARES - 1 - color.exit()) % RING_SQUARES + 1)
            }
            Self::Row(square) if square < HOME_ROW_SQUARES => Some(RING_SQUARES + 1 + square),
            Self::Ring(_) | Self::Row(_) => None,
            Self::Home => Some(HOME),
        }
    }

    /// Where a pawn of `color` is when it has made this much `progress`.
    #[inline]
    pub(crate) fn from_progress(progress: u8, color: Color) -> Self {
        match progress {
            START => Self::Start,
            1..=RING_SQUARES => Self::Ring((progress + color.exit()) % RING_SQUARES),
            HOME.. => Self::Home,
            _ => Self::Row(progress - RING_SQUARES - 1),
        }
    }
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
