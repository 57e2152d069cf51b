//! One square of the board, and its coordinates.

use std::fmt;

use crate::Direction;

/// One of the 25 squares. Row 0 is north, and column 0 is west.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Square(pub(crate) u8);

impl Square {
    /// The corners, clockwise from the top left.
    pub const CORNERS: [Self; 4] = [Self::at(0, 0), Self::at(0, 4), Self::at(4, 4), Self::at(4, 0)];

    /// The square at `row` and `column`, which must each be 0 to 4.
    #[inline]
    pub fn new(row: u8, column: u8) -> Option<Self> {
        (row < 5 && column < 5).then(|| Self::at(row, column))
    }

    /// Like [`Self::new`], for coordinates that are known to be on the board.
    #[inline]
    pub(crate) const fn at(row: u8, column: u8) -> Self {
        debug_assert!(row < 5 && column < 5);
        Self(5 * row + column)
    }

    /// The square with this [`Self::index`].
    #[inline]
    pub fn from_index(index: usize) -> Option<Self> {
        (index < 25).then_some(Self(index as u8))
    }

    /// The row: 0 to 4, from the north.
    #[inline]
    pub fn row(self) -> u8 {
        self.0 / 5
    }

    /// The column: 0 to 4, from the west.
    #[inline]
    pub fn column(self) -> u8 {
        self.0 % 5
    }

    /// The square's number: 0 to 24, row by row.
    #[inline]
    pub fn index(self) -> usize {
        usize::from(self.0)
    }

    /// The next square in `direction`, unless that is off the board.
    #[inline]
    pub fn toward(self, direction: Direction) -> Option<Self> {
        let row = self.row().checked_add_signed(direction.row_offset())?;
        let column = self.column().checked_add_signed(direction.column_offset())?;
        Self::new(row, column)
    }
}

impl fmt::Display for Square {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "[{},{}]", self.row(), self.column())
    }
}
