use std::fmt;
use std::str::FromStr;

use turnwire_core::excerpt;

/// One of the 81 squares, `a1` to `i9`.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Square(pub(crate) u8);

/// Text that names no square.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0} is no square: they run from a1 to i9")]
pub struct BadSquare(String);

impl Square {
    /// `e5`.
    pub const THRONE: Self = Self(40);

    /// The square at `matrix[row][column]`, where each must be 0 to 8.
    pub fn new(row: u8, column: u8) -> Option<Self> {
        (row < 9 && column < 9).then(|| Self(9 * row + column))
    }

    /// The square with this [`Self::index`].
    #[inline]
    pub fn from_index(index: usize) -> Option<Self> {
        (index < 81).then_some(Self(index as u8))
    }

    /// 0 for row 1, to 8 for row 9.
    #[inline]
    pub fn row(self) -> u8 {
        self.0 / 9
    }

    /// 0 for column a, to 8 for column i.
    #[inline]
    pub fn column(self) -> u8 {
        self.0 % 9
    }

    /// 0 to 80, row by row.
    #[inline]
    pub fn index(self) -> usize {
        usize::from(self.0)
    }

    /// The bitboard of this square alone.
    #[inline]
    pub const fn bit(self) -> u128 {
        1 << self.0
    }
}

/// Reads a column in either case, then a row.
impl FromStr for Square {
    type Err = BadSquare;

    fn from_str(text: &str) -> Result<Self, BadSquare> {
        match *text.as_bytes() {
            [column, row] => {
                Self::new(row.wrapping_sub(b'1'), column.to_ascii_lowercase().wrapping_sub(b'a'))
            }
            _ => None,
        }
        .ok_or_else(|| BadSquare(excerpt(text)))
    }
}

impl fmt::Display for Square {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", char::from(b'a' + self.column()), self.row() + 1)
    }
}

impl fmt::Debug for Square {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// A piece's move, written `e3-h3`. It need not be legal.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Move {
    /// Where the piece stands.
    pub from: Square,
    /// Where it goes.
    pub to: Square,
}

impl FromStr for Move {
    type Err = BadSquare;

    fn from_str(text: &str) -> Result<Self, BadSquare> {
        let (from, to) = text.split_once('-').unwrap_or((text, ""));
        Ok(Self { from: from.parse()?, to: to.parse()? })
    }
}

impl fmt::Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}-{}", self.from, self.to)
    }
}
