//! Where the pieces stand, and the board's forms as a matrix and as text.

use std::fmt;
use std::str::FromStr;

use turnwire_core::excerpt;

use crate::bits::{CAMPS, WHITE_START};
use crate::{Matrix, Pawn, Side, Square};

const MAX_WHITE_SOLDIERS: u32 = 8;
const MAX_BLACK_SOLDIERS: u32 = 16;

/// Where the pieces are.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Board {
    /// A bitboard for each side, in the order of [`Side::ALL`]. The king is not a soldier.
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
        let mut white = 0;
        let mut black = 0;
        let mut kings = 0;
        for (square, pawn) in pieces {
            let is_occupied = square.is_in(white | black | kings);
            match pawn {
                Pawn::Throne if square != Square::THRONE => {
                    return Err(ImpossibleBoard::Throne(square));
                }
                Pawn::Empty | Pawn::Throne => {}
                _ if is_occupied => return Err(ImpossibleBoard::Shared(square)),
                Pawn::White => white |= square.bit(),
                Pawn::Black => black |= square.bit(),
                Pawn::King => kings |= square.bit(),
            }
        }
        Self::from_bitboards(white, black, kings)
    }

    /// The board with these pieces, of which no two share a square.
    fn from_bitboards(white: u128, black: u128, kings: u128) -> Result<Self, ImpossibleBoard> {
        if kings.count_ones() != 1 {
            return Err(ImpossibleBoard::Kings(kings.count_ones()));
        }
        if white.count_ones() > MAX_WHITE_SOLDIERS {
            return Err(ImpossibleBoard::Soldiers(Side::White, white.count_ones()));
        }
        if black.count_ones() > MAX_BLACK_SOLDIERS {
            return Err(ImpossibleBoard::Soldiers(Side::Black, black.count_ones()));
        }
        if Square::THRONE.is_in(white | black) {
            return Err(ImpossibleBoard::Usurped);
        }

        // The zeros below the only set bit give that bit's index.
        let king = Square(kings.trailing_zeros() as u8);
        Ok(Self { soldiers: [white, black], king })
    }

    /// The board that a matrix shows.
    pub fn from_matrix(matrix: &Matrix) -> Result<Self, ImpossibleBoard> {
        let pawns = matrix.as_flattened().iter().copied();
        Self::new(Square::all().zip(pawns))
    }

    /// The board as the server sends it.
    pub fn matrix(&self) -> Matrix {
        let mut matrix = [[Pawn::Empty; 9]; 9];
        for square in Square::all() {
            matrix[usize::from(square.row())][usize::from(square.column())] = self.pawn(square);
        }
        matrix
    }

    /// What is on `square`.
    #[inline]
    pub fn pawn(&self, square: Square) -> Pawn {
        if square.is_in(self.soldiers(Side::White)) {
            Pawn::White
        } else if square.is_in(self.soldiers(Side::Black)) {
            Pawn::Black
        } else if square == self.king {
            Pawn::King
        } else if square == Square::THRONE {
            Pawn::Throne
        } else {
            Pawn::Empty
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

    /// The bitboard of the pieces that a side moves: its soldiers and, for white, the king.
    #[inline]
    pub fn pieces(&self, side: Side) -> u128 {
        let king = if side == Side::White { self.king.bit() } else { 0 };
        self.soldiers(side) | king
    }

    /// The bitboard of every piece.
    #[inline]
    pub fn occupied(&self) -> u128 {
        self.soldiers(Side::White) | self.soldiers(Side::Black) | self.king.bit()
    }

    /// How many pieces both sides have together.
    pub(crate) fn piece_count(&self) -> u32 {
        self.occupied().count_ones()
    }

    /// The letter of each square, row by row.
    fn letters(&self) -> [[char; 9]; 9] {
        self.matrix().map(|row| row.map(Pawn::letter))
    }
}

/// Reads nine rows of `.`, `W`, `B`, `K` and `T`, row 1 first, joined by `/`.
impl FromStr for Board {
    type Err = ImpossibleBoard;

    fn from_str(text: &str) -> Result<Self, ImpossibleBoard> {
        let letters = text.split('/').flat_map(str::chars);
        let pawns: Option<Vec<Pawn>> = letters.map(Pawn::from_letter).collect();
        match pawns {
            Some(pawns) if pawns.len() == 81 => Self::new(Square::all().zip(pawns)),
            _ => Err(ImpossibleBoard::Notation(excerpt(text))),
        }
    }
}

/// Writes the one line that [`FromStr`] reads.
impl fmt::Debug for Board {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let rows = self.letters().map(String::from_iter);
        f.write_str(&rows.join("/"))
    }
}

/// Draws a grid of letters, with its rows and columns labelled.
impl fmt::Display for Board {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("   a b c d e f g h i")?;
        for (number, row) in (1..).zip(self.letters()) {
            write!(f, "\n{number}  {}", row.map(String::from).join(" "))?;
        }
        Ok(())
    }
}
