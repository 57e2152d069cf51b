//! A position as one line of text: the board's rows, and the side to move.

use std::fmt;
use std::str::FromStr;

use turnwire_core::{InvalidPosition, parse_mover};

use crate::{Position, Side, Situation, Tablut};

const FORM: &str = "nine rows of . W B K T joined by /, and then white or black";

/// A position in which a move can be made. It reads and displays as the notation.
pub struct Notation(pub Position);

impl FromStr for Notation {
    type Err = InvalidPosition;

    fn from_str(text: &str) -> Result<Self, InvalidPosition> {
        let words: Vec<&str> = text.split_whitespace().collect();
        let [rows, side] = words[..] else { return Err(InvalidPosition::wrong_form(FORM, text)) };
        // A board reads any 81 letters, and a misplaced `/` would shift the pieces.
        if rows.split('/').any(|row| row.len() != 9) {
            return Err(InvalidPosition::wrong_form(FORM, text));
        }

        let board = rows.to_ascii_uppercase().parse().map_err(InvalidPosition::new)?;
        let position = Position { board, side: Side::ALL[parse_mover::<Tablut>(side)?] };
        match Situation::new(position, &[]) {
            Some(_) => Ok(Self(position)),
            None => Err(InvalidPosition::game_over()),
        }
    }
}

impl fmt::Display for Notation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?} {}", self.0.board, self.0.side)
    }
}
