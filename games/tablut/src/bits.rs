//! Sets of squares as bitboards, with a bit for each [`Square::index`]. Engines work with these.

use crate::Square;

const fn drawn(rows: [u16; 9]) -> u128 {
    let (mut bits, mut row) = (0, 0);
    while row < 9 {
        bits |= (rows[row] as u128) << (9 * row);
        row += 1;
    }
    bits
}

/// Four-fold symmetric, so five rows give the whole.
const fn mirrored([a, b, c, d, e]: [u16; 5]) -> u128 {
    drawn([a, b, c, d, e, d, c, b, a])
}

const BOARD: u128 = (1 << 81) - 1;
const COLUMN_A: u128 = drawn([1; 9]);

/// The throne.
pub const THRONE: u128 = Square::THRONE.bit();
/// The sixteen squares on which black starts.
pub const CAMPS: u128 = mirrored([0b000111000, 0b000010000, 0, 0b100000001, 0b110000011]);
/// The squares on which the king wins.
pub const EDGE: u128 = mirrored([0b111111111, 0b100000001, 0b100000001, 0b100000001, 0b100000001]);
pub(crate) const CAMP_MIDDLES: u128 = mirrored([0b000010000, 0, 0, 0, 0b100000001]);
pub(crate) const WHITE_START: u128 = mirrored([0, 0, 0b000010000, 0b000010000, 0b001101100]);

/// A way along a row or a column.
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
    /// All four.
    pub const ALL: [Self; 4] = [Self::Up, Self::Down, Self::Left, Self::Right];

    /// The opposite way.
    #[inline(always)]
    #[must_use]
    pub const fn back(self) -> Self {
        [Self::Down, Self::Up, Self::Right, Self::Left][self as usize]
    }

    #[inline(always)]
    const fn shift(self, bits: u128, squares: u32) -> u128 {
        match self {
            Self::Up => bits >> (9 * squares),
            Self::Down => bits << (9 * squares),
            Self::Left => bits >> squares,
            Self::Right => bits << squares,
        }
    }

    /// Each of `bits` one square further, unless that is off the board.
    #[inline(always)]
    pub const fn step(self, bits: u128) -> u128 {
        let wrapped = [0, 0, COLUMN_A << 8, COLUMN_A][self as usize];
        self.shift(bits, 1) & BOARD & !wrapped
    }

    /// The squares that `pieces` reach this way, by a Kogge-Stone fill.
    ///
    /// The server's camp rules come to this: a camp square is entered only from the one beside it.
    #[inline(always)]
    pub const fn slide(self, pieces: u128, occupied: u128) -> u128 {
        let open = self.step(BOARD) & !THRONE & (!CAMPS | self.step(CAMPS)) & !occupied;
        let open_2 = open & self.shift(open, 1);
        let open_4 = open_2 & self.shift(open_2, 2);
        let mut reached = pieces | open & self.shift(pieces, 1);
        reached |= open_2 & self.shift(reached, 2);
        reached |= open_4 & self.shift(reached, 4);
        open & self.shift(reached, 1)
    }
}

/// The union of `each` over the four directions, unrolled so that every shift is a constant.
#[inline(always)]
pub fn each_way(each: impl Fn(Direction) -> u128) -> u128 {
    each(Direction::Up) | each(Direction::Down) | each(Direction::Left) | each(Direction::Right)
}

/// The squares beside any of `bits`.
#[inline(always)]
pub fn beside(bits: u128) -> u128 {
    each_way(|direction| direction.step(bits))
}

/// The squares to which any of `pieces` can move.
#[inline(always)]
pub fn reach(pieces: u128, occupied: u128) -> u128 {
    // Written out, since a closure this long is not inlined into `each_way`.
    Direction::Up.slide(pieces, occupied)
        | Direction::Down.slide(pieces, occupied)
        | Direction::Left.slide(pieces, occupied)
        | Direction::Right.slide(pieces, occupied)
}

/// The squares of a bitboard, row by row.
#[inline(always)]
pub fn squares(bits: u128) -> impl Iterator<Item = Square> {
    let mut left = bits & BOARD;
    std::iter::from_fn(move || {
        let first = (left != 0).then(|| Square(left.trailing_zeros() as u8))?;
        left &= left - 1;
        Some(first)
    })
}
