//! Sets of squares, kept as one bit per square so that a set operation is one instruction.

use std::ops::{BitAnd, BitOr, Sub};

use crate::Square;

/// The bits of column 0.
const WEST_EDGE: u32 = 0b00001_00001_00001_00001_00001;

/// The neighbours of each square, by its index. The last seven entries are padding.
const NEIGHBOURS: [Squares; 32] = {
    let mut table = [Squares::NONE; 32];
    let mut index = 0;
    while index < 25 {
        let square_bit = 1 << index;
        let with_neighbours = Squares(square_bit).spread();
        table[index] = Squares(with_neighbours.0 & !square_bit);
        index += 1;
    }
    table
};

/// A set of squares, as a bitboard.
///
/// `a & b` is the intersection, `a | b` the union, and `a - b` the difference.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Squares(u32);

impl Squares {
    /// No square.
    pub const NONE: Self = Self(0);
    /// The whole board.
    pub const ALL: Self = Self((1 << 25) - 1);

    /// These squares and their neighbours.
    #[inline]
    #[must_use]
    pub const fn spread(self) -> Self {
        // A shift by 1 moves every square one column. The masks drop the squares that would wrap
        // round from one edge to the other.
        let west = (self.0 & !WEST_EDGE) >> 1;
        let east = (self.0 << 1) & !WEST_EDGE;
        let widened = (self.0 | west | east) & Self::ALL.0;

        // A shift by 5 moves every square one row. Shifting the widened set adds the diagonals.
        let south = widened << 5;
        let north = widened >> 5;
        Self((widened | south | north) & Self::ALL.0)
    }

    /// Whether `square` is in the set.
    #[inline]
    pub fn contains(self, square: Square) -> bool {
        (self.0 >> square.0) & 1 != 0
    }

    /// Whether the set has no square.
    #[inline]
    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    /// A bit for each square, by [`Square::index`].
    #[inline]
    pub fn bits(self) -> u32 {
        self.0
    }

    /// How many squares the set has.
    #[inline]
    pub fn len(self) -> u32 {
        self.0.count_ones()
    }

    /// The squares, row by row.
    #[inline]
    pub fn iter(self) -> impl Iterator<Item = Square> + Clone {
        let mut remaining = self.0;
        std::iter::from_fn(move || {
            if remaining == 0 {
                return None;
            }
            // The lowest set bit is the next square, and `x & (x - 1)` clears that bit.
            let square = Square(remaining.trailing_zeros() as u8);
            remaining &= remaining - 1;
            Some(square)
        })
    }
}

impl Square {
    /// The up to eight squares around this one.
    #[inline]
    pub fn neighbours(self) -> Squares {
        // The remainder changes no index, but lets the compiler leave out the bounds check.
        NEIGHBOURS[self.index() % 32]
    }

    /// The set of this square alone.
    #[inline]
    pub fn alone(self) -> Squares {
        Squares(1 << self.0)
    }
}

impl BitAnd for Squares {
    type Output = Self;

    #[inline]
    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl BitOr for Squares {
    type Output = Self;

    #[inline]
    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl Sub for Squares {
    type Output = Self;

    #[inline]
    fn sub(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }
}
