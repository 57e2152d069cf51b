//! Sets of squares as bitboards, with a bit for each [`Square::index`]. Engines work with these.
//!
//! `a & b` is the intersection of two sets, `a | b` the union, and `a & !b` the difference.
//! Shifting a set by 1 moves all its squares one column, and shifting it by 9 moves them one row.

use crate::Square;

/// The bitboard with these rows, row 1 first. A row's lowest bit is column a.
const fn from_rows(rows: [u16; 9]) -> u128 {
    let mut bits = 0;
    let mut row = 0;
    while row < 9 {
        bits |= (rows[row] as u128) << (9 * row);
        row += 1;
    }
    bits
}

/// The bitboard with these rows 1 to 5, and their mirror image in rows 6 to 9.
const fn mirrored([row_1, row_2, row_3, row_4, row_5]: [u16; 5]) -> u128 {
    from_rows([row_1, row_2, row_3, row_4, row_5, row_4, row_3, row_2, row_1])
}

const ALL_SQUARES: u128 = (1 << 81) - 1;
const COLUMN_A: u128 = from_rows([1; 9]);
const COLUMN_I: u128 = COLUMN_A << 8;

/// The throne.
pub const THRONE: u128 = Square::THRONE.bit();

/// The sixteen squares on which black starts.
#[rustfmt::skip]
pub const CAMPS: u128 = mirrored([
    0b000111000,
    0b000010000,
    0b000000000,
    0b100000001,
    0b110000011,
]);

/// The squares on which the king wins.
#[rustfmt::skip]
pub const EDGE: u128 = mirrored([
    0b111111111,
    0b100000001,
    0b100000001,
    0b100000001,
    0b100000001,
]);

/// The middle square of each camp: e1, a5, i5 and e9.
#[rustfmt::skip]
pub(crate) const CAMP_MIDDLES: u128 = mirrored([
    0b000010000,
    0b000000000,
    0b000000000,
    0b000000000,
    0b100000001,
]);

/// The eight squares on which white's soldiers start.
#[rustfmt::skip]
pub(crate) const WHITE_START: u128 = mirrored([
    0b000000000,
    0b000000000,
    0b000010000,
    0b000010000,
    0b001101100,
]);

/// A direction along a row or a column.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    /// Toward row 1.
    Up,
    /// Toward row 9.
    Down,
    /// Toward column a.
    Left,
    /// Toward column i.
    Right,
}

impl Direction {
    /// All four directions.
    pub const ALL: [Self; 4] = [Self::Up, Self::Down, Self::Left, Self::Right];

    /// The opposite direction.
    #[inline(always)]
    #[must_use]
    pub const fn back(self) -> Self {
        match self {
            Self::Up => Self::Down,
            Self::Down => Self::Up,
            Self::Left => Self::Right,
            Self::Right => Self::Left,
        }
    }

    /// Moves each of `bits` by `distance` squares. A square that passes the end of its row wraps
    /// round into another row, so the caller must mask the result.
    #[inline(always)]
    const fn shift(self, bits: u128, distance: u32) -> u128 {
        match self {
            Self::Up => bits >> (9 * distance),
            Self::Down => bits << (9 * distance),
            Self::Left => bits >> distance,
            Self::Right => bits << distance,
        }
    }

    /// Moves each of `bits` one square in this direction, and drops those that leave the board.
    #[inline(always)]
    pub const fn step(self, bits: u128) -> u128 {
        // A square that leaves the board at one side would arrive in the column at the other.
        let wrapped = match self {
            Self::Up | Self::Down => 0,
            Self::Left => COLUMN_I,
            Self::Right => COLUMN_A,
        };
        self.shift(bits, 1) & ALL_SQUARES & !wrapped
    }

    /// The squares to which any of `pieces` can move in this direction.
    ///
    /// The server's rules for camps amount to one: a piece may enter a camp square only from the
    /// camp square next to it.
    #[inline(always)]
    pub const fn slide(self, pieces: u128, occupied: u128) -> u128 {
        // A square is open if a piece may enter it from the square before it.
        let has_square_before = self.step(ALL_SQUARES);
        let obeys_camp_rule = !CAMPS | self.step(CAMPS);
        let open = has_square_before & !THRONE & obeys_camp_rule & !occupied;

        // These are the squares that end a run of two, and of four, open squares.
        let open_run_2 = open & self.shift(open, 1);
        let open_run_4 = open_run_2 & self.shift(open_run_2, 2);

        // This is a Kogge-Stone fill: all pieces advance together, by 1, 2 and then 4 squares,
        // wherever that many squares are open.
        let within_1 = pieces | (open & self.shift(pieces, 1));
        let within_3 = within_1 | (open_run_2 & self.shift(within_1, 2));
        let within_7 = within_3 | (open_run_4 & self.shift(within_3, 4));

        // One more step turns the distances 0 to 7 into 1 to 8, which are those of a move.
        open & self.shift(within_7, 1)
    }
}

/// The union of the bitboards that `each` gives for the four directions.
///
/// It is written without a loop, so that every shift is by a constant.
#[inline(always)]
pub fn each_way(each: impl Fn(Direction) -> u128) -> u128 {
    each(Direction::Up) | each(Direction::Down) | each(Direction::Left) | each(Direction::Right)
}

/// The squares next to any of `bits`, along a row or a column.
#[inline(always)]
pub fn beside(bits: u128) -> u128 {
    each_way(|direction| direction.step(bits))
}

/// The squares that have one of `first` on one side, and one of `second` on the opposite side.
#[inline(always)]
pub fn between(first: u128, second: u128) -> u128 {
    each_way(
        #[inline(always)]
        |direction| direction.step(first) & direction.back().step(second),
    )
}

/// The squares to which any of `pieces` can move.
#[inline(always)]
pub fn reach(pieces: u128, occupied: u128) -> u128 {
    // This does not use `each_way`, because the compiler would not inline so long a closure.
    Direction::Up.slide(pieces, occupied)
        | Direction::Down.slide(pieces, occupied)
        | Direction::Left.slide(pieces, occupied)
        | Direction::Right.slide(pieces, occupied)
}

/// The squares of a bitboard, row by row.
#[inline(always)]
pub fn squares(bits: u128) -> impl Iterator<Item = Square> {
    let mut remaining = bits & ALL_SQUARES;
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
