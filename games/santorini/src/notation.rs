//! A position as one line of text: the heights, the workers, and the colour to play.

use std::fmt;
use std::str::FromStr;

use turnwire_core::{InvalidPosition, parse_mover};

use crate::{Board, Color, Santorini, Square, Worker};

const FORM: &str = "five rows of heights, the row and column of each worker, and who plays, as in \
                    00000/00100/00000/00000/00000 11,13/31,33 white";

/// A position with all four workers placed, in which a play can be made. It reads and displays as
/// the notation.
#[derive(Clone, Copy)]
pub struct Notation {
    /// The buildings and the workers.
    pub board: Board,
    /// Who plays next.
    pub to_play: Color,
}

impl FromStr for Notation {
    type Err = InvalidPosition;

    fn from_str(text: &str) -> Result<Self, InvalidPosition> {
        let wrong_form = || InvalidPosition::wrong_form(FORM, text);
        let words: Vec<&str> = text.split_whitespace().collect();
        let [heights, workers, color] = words[..] else { return Err(wrong_form()) };

        let heights = read_heights(heights).ok_or_else(wrong_form)?;
        let workers = read_workers(workers).ok_or_else(wrong_form)?;
        let board = Board::new(heights, workers).map_err(InvalidPosition::new)?;
        let to_play = Color::ALL[parse_mover::<Santorini>(color)?];
        if !board.can_play(to_play) {
            return Err(InvalidPosition::game_over());
        }
        Ok(Self { board, to_play })
    }
}

fn read_heights(word: &str) -> Option<[u8; 25]> {
    let rows: Vec<[u8; 5]> = word.split('/').map(read_digits).collect::<Option<_>>()?;
    rows.as_flattened().try_into().ok()
}

fn read_workers(word: &str) -> Option<[Square; 4]> {
    let read_square =
        |digits| read_digits(digits).and_then(|[row, column]| Square::new(row, column));
    let squares: Vec<Square> = word.split(['/', ',']).map(read_square).collect::<Option<_>>()?;
    squares.try_into().ok()
}

/// The values of exactly `N` decimal digits.
fn read_digits<const N: usize>(text: &str) -> Option<[u8; N]> {
    let digits: Vec<u32> = text.chars().map(|digit| digit.to_digit(10)).collect::<Option<_>>()?;
    let digits: [u32; N] = digits.try_into().ok()?;
    Some(digits.map(|digit| digit as u8))
}

impl fmt::Display for Notation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for row in 0..5 {
            if row > 0 {
                f.write_str("/")?;
            }
            for column in 0..5 {
                write!(f, "{}", self.board.height(Square::at(row, column)))?;
            }
        }

        let [blue1, blue2, white1, white2] = Worker::ALL.map(|worker| {
            let square = self.board.square(worker);
            format!("{}{}", square.row(), square.column())
        });
        write!(f, " {blue1},{blue2}/{white1},{white2} {}", self.to_play)
    }
}
