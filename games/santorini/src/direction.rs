//! The eight directions in which a worker steps and builds.

use std::fmt;

/// The direction from a square to one of its neighbours.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs, reason = "the points of the compass")]
pub enum Direction {
    N,
    NE,
    E,
    SE,
    S,
    SW,
    W,
    NW,
}

impl Direction {
    /// Every direction, clockwise from north.
    pub const ALL: [Self; 8] =
        [Self::N, Self::NE, Self::E, Self::SE, Self::S, Self::SW, Self::W, Self::NW];

    /// The protocol's word for this direction.
    pub fn name(self) -> &'static str {
        match self {
            Self::N => "N",
            Self::NE => "NE",
            Self::E => "E",
            Self::SE => "SE",
            Self::S => "S",
            Self::SW => "SW",
            Self::W => "W",
            Self::NW => "NW",
        }
    }

    /// What a step in this direction adds to the row.
    #[inline]
    pub(crate) fn row_offset(self) -> i8 {
        match self {
            Self::NW | Self::N | Self::NE => -1,
            Self::W | Self::E => 0,
            Self::SW | Self::S | Self::SE => 1,
        }
    }

    /// What a step in this direction adds to the column.
    #[inline]
    pub(crate) fn column_offset(self) -> i8 {
        match self {
            Self::NW | Self::W | Self::SW => -1,
            Self::N | Self::S => 0,
            Self::NE | Self::E | Self::SE => 1,
        }
    }
}

impl fmt::Display for Direction {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}
