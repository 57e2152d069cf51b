use std::fmt;
use std::ops::Deref;

use arrayvec::ArrayVec;

use crate::{IllegalTurn, Pawn, Place};

/// One pawn's move, paid for with one die or bonus. It need not be legal.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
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
    pub fn pawn(self) -> Pawn {
        match self {
            Self::Enter(pawn) | Self::Main { pawn, .. } | Self::Home { pawn, .. } => pawn,
        }
    }

    /// Where the move says that the pawn is.
    pub fn origin(self) -> Place {
        match self {
            Self::Enter(_) => Place::Start,
            Self::Main { start, .. } => Place::Ring(start),
            Self::Home { start, .. } => Place::Row(start),
        }
    }

    /// The die or bonus that pays for it, unless it enters.
    pub fn distance(self) -> Option<u8> {
        match self {
            Self::Enter(_) => None,
            Self::Main { distance, .. } | Self::Home { distance, .. } => Some(distance),
        }
    }

    /// The move of `distance` from `origin`, in the form that the protocol has for it.
    pub(crate) fn from(pawn: Pawn, origin: Place, distance: u8) -> Self {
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

/// Four dice, twelve bops and four pawns going home.
pub(crate) const LONGEST_TURN: usize = 20;

/// The moves of one turn, in order. The default is a pass.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Turn(pub(crate) ArrayVec<Move, LONGEST_TURN>);

impl TryFrom<&[Move]> for Turn {
    type Error = IllegalTurn;

    fn try_from(moves: &[Move]) -> Result<Self, IllegalTurn> {
        moves.try_into().map(Self).map_err(|_| IllegalTurn::TooLong(moves.len()))
    }
}

impl Deref for Turn {
    type Target = [Move];

    fn deref(&self) -> &[Move] {
        &self.0
    }
}

impl fmt::Display for Turn {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Some((first, rest)) = self.split_first() else { return f.write_str("pass") };
        first.fmt(f)?;
        rest.iter().try_for_each(|step| write!(f, ", {step}"))
    }
}
