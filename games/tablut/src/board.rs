use std::fmt;
use std::str::FromStr;

use turnwire_core::excerpt;

use crate::bits::{CAMPS, THRONE, WHITE_START, squares};
use crate::{Matrix, Pawn, Side, Square};

const MOST_WHITE: u32 = 8;
const MOST_BLACK: u32 = 16;
const LETTERS: [(char, Pawn); 5] = [
    ('.', Pawn::Empty),
    ('W', Pawn::White),
    ('B', Pawn::Black),
    ('K', Pawn::King),
    ('T', Pawn::Throne),
];

/// Where the pieces are.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Board {
    /// White's and black's, without the king.
    pub(crate) soldiers: [u128; 2],
    pub(crate) king: Square,
}

/// Why some pieces make no board.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message documents its variant")]
pub enum ImpossibleBoard {
    #[error("a board has one king, not {0}")]
    Kings(u32),
    #[error("{0} has {1} soldiers, more than it starts with")]
    Soldiers(Side, u32),
    #[error("two pieces stand on {0}")]
    Shared(Square),
    #[error("a soldier stands on the throne")]
    Usurped,
    #[error("the throne is e5, not {0}")]
    Throne(Square),
    #[error("{0} is not nine rows of nine of . W B K T, joined by /")]
    Notation(String),
}

impl Board {
    /// The pieces before the first move.
    pub const OPENING: Self = Self { soldiers: [WHITE_START, CAMPS], king: Square::THRONE };

    /// The board with each piece on its square.
    pub fn new(pieces: impl IntoIterator<Item = (Square, Pawn)>) -> Result<Self, ImpossibleBoard> {
        let [mut white, mut black, mut kings] = [0_u128; 3];
        for (square, pawn) in pieces {
            let occupied = white | black | kings;
            let kind = match pawn {
                Pawn::Throne if square != Square::THRONE => {
                    return Err(ImpossibleBoard::Throne(square));
                }
                Pawn::Empty | Pawn::Throne => continue,
                _ if occupied & square.bit() != 0 => return Err(ImpossibleBoard::Shared(square)),
                Pawn::White => &mut white,
                Pawn::Black => &mut black,
                Pawn::King => &mut kings,
            };
            *kind |= square.bit();
        }
        match (kings.count_ones(), white.count_ones(), black.count_ones()) {
            (count @ (0 | 2..), ..) => Err(ImpossibleBoard::Kings(count)),
            (_, count, _) if count > MOST_WHITE => {
                Err(ImpossibleBoard::Soldiers(Side::White, count))
            }
            (.., count) if count > MOST_BLACK => Err(ImpossibleBoard::Soldiers(Side::Black, count)),
            _ if (white | black) & THRONE != 0 => Err(ImpossibleBoard::Usurped),
            _ => Ok(Self { soldiers: [white, black], king: Square(kings.trailing_zeros() as u8) }),
        }
    }

    /// The board that a matrix shows.
    pub fn from_matrix(matrix: &Matrix) -> Result<Self, ImpossibleBoard> {
        Self::new(squares(u128::MAX).zip(matrix.as_flattened().iter().copied()))
    }

    /// The board as the wire has it.
    pub fn matrix(&self) -> Matrix {
        std::array::from_fn(|row| {
            std::array::from_fn(|column| self.pawn(Square((9 * row + column) as u8)))
        })
    }

    /// What is on `square`.
    pub fn pawn(&self, square: Square) -> Pawn {
        match self.soldiers.map(|soldiers| soldiers & square.bit() != 0) {
            [true, _] => Pawn::White,
            [_, true] => Pawn::Black,
            _ if square == self.king => Pawn::King,
            _ if square == Square::THRONE => Pawn::Throne,
            _ => Pawn::Empty,
        }
    }

    /// Where the king is.
    #[inline]
    pub fn king(&self) -> Square {
        self.king
    }

    /// The bitboard of a side's soldiers, without the king.
    #[inline]
    pub fn soldiers(&self, side: Side) -> u128 {
        self.soldiers[side as usize]
    }

    /// The bitboard of all that a side can move.
    #[inline]
    pub fn pieces(&self, side: Side) -> u128 {
        self.soldiers(side) | if side == Side::White { self.king.bit() } else { 0 }
    }

    /// The bitboard of every piece.
    #[inline]
    pub fn occupied(&self) -> u128 {
        self.soldiers[0] | self.soldiers[1] | self.king.bit()
    }

    fn rows(&self) -> [[char; 9]; 9] {
        self.matrix().map(|row| row.map(|pawn| LETTERS[pawn as usize].0))
    }
}

/// Reads nine rows of `.`, `W`, `B`, `K` and `T`, row 1 first, joined by `/`.
impl FromStr for Board {
    type Err = ImpossibleBoard;

    fn from_str(text: &str) -> Result<Self, ImpossibleBoard> {
        let pawn =
            |letter| LETTERS.iter().find(|(known, _)| *known == letter).map(|&(_, pawn)| pawn);
        match text.split('/').flat_map(str::chars).map(pawn).collect::<Option<Vec<_>>>() {
            Some(pawns) if pawns.len() == 81 => Self::new(squares(u128::MAX).zip(pawns)),
            _ => Err(ImpossibleBoard::Notation(excerpt(text))),
        }
    }
}

/// The one line that [`FromStr`] reads.
impl fmt::Debug for Board {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.rows().map(String::from_iter).join("/"))
    }
}

impl fmt::Display for Board {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("   a b c d e f g h i")?;
        (1..).zip(self.rows()).try_for_each(|(number, row)| {
            write!(f, "\n{number}  {}", row.map(String::from).join(" "))
        })
    }
}
