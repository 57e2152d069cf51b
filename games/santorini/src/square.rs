use std::fmt;
use std::ops::{BitAnd, BitOr, Sub};

/// One of the 25 squares. Row 0 is north, and column 0 is west.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Square(pub(crate) u8);

impl Square {
    /// The corners, clockwise from the top left.
    pub const CORNERS: [Self; 4] = [Self(0), Self(4), Self(24), Self(20)];

    /// The square at `row` and `column`, which must each be 0 to 4.
    pub fn new(row: u8, column: u8) -> Option<Self> {
        (row < 5 && column < 5).then(|| Self(5 * row + column))
    }

    /// The square with this [`Self::index`].
    #[inline]
    pub fn from_index(index: usize) -> Option<Self> {
        (index < 25).then_some(Self(index as u8))
    }

    /// 0 to 4, from the north.
    pub fn row(self) -> u8 {
        self.0 / 5
    }

    /// 0 to 4, from the west.
    pub fn column(self) -> u8 {
        self.0 % 5
    }

    /// 0 to 24, row by row.
    #[inline]
    pub fn index(self) -> usize {
        usize::from(self.0)
    }

    /// The next square in `direction`, unless that is off the board.
    pub fn toward(self, direction: Direction) -> Option<Self> {
        let (down, right) = [(-1, 0), (-1, 1), (0, 1), (1, 1), (1, 0), (1, -1), (0, -1), (-1, -1)]
            [direction as usize];
        Self::new(self.row().checked_add_signed(down)?, self.column().checked_add_signed(right)?)
    }

    /// The up to eight squares around this one.
    #[inline]
    pub fn neighbours(self) -> Squares {
        const NEIGHBOURS: [Squares; 32] = {
            let (mut table, mut index) = ([Squares::NONE; 32], 0);
            while index < 25 {
                table[index] = Squares(Squares(1 << index).spread().0 ^ 1 << index);
                index += 1;
            }
            table
        };
        NEIGHBOURS[self.index() % 32]
    }

    /// The set of this square alone.
    #[inline]
    pub fn alone(self) -> Squares {
        Squares(1 << self.0)
    }
}

impl fmt::Display for Square {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "[{},{}]", self.row(), self.column())
    }
}

/// A way from a square to a neighbour.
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
        ["N", "NE", "E", "SE", "S", "SW", "W", "NW"][self as usize]
    }
}

impl fmt::Display for Direction {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

/// A set of squares, as a bitboard.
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
        const WEST_EDGE: u32 = 0b00001_00001_00001_00001_00001;
        let wide = self.0 | (self.0 & !WEST_EDGE) >> 1 | (self.0 << 1) & !WEST_EDGE;
        let wide = wide & Self::ALL.0;
        Self((wide | wide << 5 | wide >> 5) & Self::ALL.0)
    }

    /// Whether `square` is in the set.
    #[inline]
    pub fn contains(self, square: Square) -> bool {
        self.0 >> square.0 & 1 != 0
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
        let mut left = self.0;
        std::iter::from_fn(move || {
            let first = (left != 0).then(|| Square(left.trailing_zeros() as u8))?;
            left &= left - 1;
            Some(first)
        })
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
