//! One square of the board, and its name.

use std::fmt;
use std::str::FromStr;

use turnwire_core::excerpt;

/// One of the 81 squares, `a1` to `i9`.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Square(pub(crate) u8);

/// Text that is not the name of a square.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0} is no square: they run from a1 to i9")]
pub struct BadSquare(String);

impl Square {
    /// The centre of the board, `e5`.
    pub const THRONE: Self = Self(40);

    /// The square at `matrix[row][column]`, where each must be 0 to 8.
    #[inline]
    pub fn new(row: u8, column: u8) -> Option<Self> {
        (row < 9 && column < 9).then(|| Self(9 * row + column))
    }

    /// The square with this [`Self::index`].
    #[inline]
    pub fn from_index(index: usize) -> Option<Self> {
        (index < 81).then_some(Self(index as u8))
    }

    /// Every square, row by row.
    pub(crate) fn all() -> impl Iterator<Item = Self> {
        (0..81).map(Self)
    }

    /// The row: 0 for row 1, to 8 for row 9.
    #[inline]
    pub fn row(self) -> u8 {
        self.0 / 9
    }

    /// The column: 0 for column a, to 8 for column i.
    #[inline]
    pub fn column(self) -> u8 {
        self.0 % 9
    }

    /// The square's number: 0 to 80, row by row.
    #[inline]
    pub fn index(self) -> usize {
        usize::from(self.0)
    }

    /// The bitboard of this square alone.
    #[inline]
    pub const fn bit(self) -> u128 {
        1 << self.0
    }

    /// Whether this square is in a bitboard.
    #[inline]
    pub(crate) fn is_in(self, bits: u128) -> bool {
        bits & self.bit() != 0
    }
}

/// Reads a column's letter, in upper or lower case, and then a row's digit.
impl FromStr for Square {
    type Err = BadSquare;

    fn from_str(text: &str) -> Result<Self, BadSquare> {
        let bad_square = || BadSquare(excerpt(text));
        let [letter, digit] = *text.as_bytes() else { return Err(bad_square()) };

        // A byte below `1` or `a` wraps round to a large number, which `new` refuses.
        let row = digit.wrapping_sub(b'1');
        let column = letter.to_ascii_lowercase().wrapping_sub(b'a');
        Self::new(row, column).ok_or_else(bad_square)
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
