//! A single move of one pawn. A turn is a list of these.

use std::fmt;

use crate::{Pawn, Place};

/// A turn has at most four dice, twelve bonuses for bops and four bonuses for going home.
pub(crate) const MAX_MOVES_PER_TURN: usize = 20;

/// One pawn's move, paid for with one die or bonus. It need not be legal.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Move {
    /// From start to the colour's entry square.
    Enter(Pawn),
    /// A move that starts on the ring, wherever it ends.
    Main {
        /// Who moves.
        pawn: Pawn,
        /// The ring square that it leaves.
        start: u8,
        /// The die or bonus.
        distance: u8,
    },
    /// A move that starts in the home row.
    Home {
        /// Who moves.
        pawn: Pawn,
        /// The home row square that it leaves.
        start: u8,
        /// The die or bonus.
        distance: u8,
    },
}

impl Move {
    /// Who moves.
    #[inline]
    pub fn pawn(self) -> Pawn {
        match self {
            Self::Enter(pawn) | Self::Main { pawn, .. } | Self::Home { pawn, .. } => pawn,
        }
    }

    /// Where the move says that the pawn is.
    #[inline]
    pub fn origin(self) -> Place {
        match self {
            Self::Enter(_) => Place::Start,
            Self::Main { start, .. } => Place::Ring(start),
            Self::Home { start, .. } => Place::Row(start),
        }
    }

    /// The die or bonus that pays for it, unless it enters.
    #[inline]
    pub fn distance(self) -> Option<u8> {
        match self {
            Self::Enter(_) => None,
            Self::Main { distance, .. } | Self::Home { distance, .. } => Some(distance),
        }
    }

    /// The move of `distance` from `origin`, in the form that the protocol has for it.
    #[inline]
    pub(crate) fn from_place(pawn: Pawn, origin: Place, distance: u8) -> Self {
        match origin {
            Place::Ring(start) => Self::Main { pawn, start, distance },
            Place::Row(start) => Self::Home { pawn, start, distance },
            Place::Start | Place::Home => Self::Enter(pawn),
        }
    }
}

impl fmt::Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.distance() {
            Some(distance) => write!(f, "{} moves {distance} from {}", self.pawn(), self.origin()),
            None => write!(f, "{} enters", self.pawn()),
        }
    }
}
