//! A board as one line of text and as a table for people, and a whole position as one line.

use std::fmt;
use std::str::FromStr;

use turnwire_core::{InvalidPosition, excerpt, parse_mover};

use crate::before_roll::MAX_DOUBLES;
use crate::{BeforeRoll, Board, Color, ImpossibleBoard, Parcheesi, Pawn, Place};

const POSITION_FORM: &str = "a board, the colour that rolls, and perhaps doubles=1 or doubles=2, \
                             as in 5,S,r3,H/S,S,S,S/S,S,S,S/S,S,S,S red";

/// Reads a board, the colour that rolls, and the doubles that it has just rolled, if any.
pub fn read_position(text: &str) -> Result<BeforeRoll, InvalidPosition> {
    let wrong_form = || InvalidPosition::wrong_form(POSITION_FORM, text);
    let lowercase = text.to_ascii_lowercase();
    let words: Vec<&str> = lowercase.split_whitespace().collect();
    let (board, color, earlier_doubles) = match words[..] {
        [board, color] => (board, color, 0),
        [board, color, doubles] => (board, color, read_doubles(doubles).ok_or_else(wrong_form)?),
        _ => return Err(wrong_form()),
    };

    // A board's own notation has these two letters in capitals.
    let board = board.replace('s', "S").replace('h', "H");
    let board: Board = board.parse().map_err(InvalidPosition::new)?;
    let color = Color::ALL[parse_mover::<Parcheesi>(color)?];
    if Color::ALL.into_iter().any(|color| board.has_won(color)) {
        return Err(InvalidPosition::game_over());
    }
    Ok(BeforeRoll { board, color, earlier_doubles, absent: [false; 4] })
}

fn read_doubles(word: &str) -> Option<u8> {
    let doubles = word.strip_prefix("doubles=")?.parse().ok()?;
    (doubles <= MAX_DOUBLES).then_some(doubles)
}

/// The line that [`read_position`] reads.
pub fn write_position(position: &BeforeRoll) -> String {
    let BeforeRoll { board, color, earlier_doubles, .. } = position;
    match earlier_doubles {
        0 => format!("{board:?} {color}"),
        _ => format!("{board:?} {color} doubles={earlier_doubles}"),
    }
}

/// Reads `5,S,r3,H/…`: green, red, blue and yellow, each with its pawns by id. A place is `S` for
/// start, a ring square, `r` and a home row square, or `H` for home.
impl FromStr for Board {
    type Err = ImpossibleBoard;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let places: Option<Vec<Place>> = text.split(['/', ',']).map(read_place).collect();
        match places {
            Some(places) if places.len() == 16 => Self::new(Pawn::all().zip(places)),
            _ => Err(ImpossibleBoard::Notation(excerpt(text))),
        }
    }
}

fn read_place(word: &str) -> Option<Place> {
    match word {
        "S" => Some(Place::Start),
        "H" => Some(Place::Home),
        _ => match word.strip_prefix('r') {
            Some(square) => square.parse().ok().map(Place::Row),
            None => word.parse().ok().map(Place::Ring),
        },
    }
}

fn write_place(place: Place) -> String {
    match place {
        Place::Start => "S".to_owned(),
        Place::Ring(square) => square.to_string(),
        Place::Row(square) => format!("r{square}"),
        Place::Home => "H".to_owned(),
    }
}

/// The one line that [`FromStr`] reads.
impl fmt::Debug for Board {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let groups = Color::ALL.map(|color| {
            let words = color.pawns().map(|pawn| write_place(self.place(pawn)));
            words.join(",")
        });
        f.write_str(&groups.join("/"))
    }
}

/// A row for each colour and a column for each pawn.
impl fmt::Display for Board {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("pawn            0         1         2         3")?;
        for color in Color::ALL {
            write!(f, "\n{color:<7}")?;
            for pawn in color.pawns() {
                let cell = match self.place(pawn) {
                    place @ Place::Ring(square) if place.is_safety() => format!("safe {square}"),
                    Place::Ring(square) => square.to_string(),
                    Place::Row(square) => format!("row {square}"),
                    place => place.to_string(),
                };
                write!(f, "{cell:>10}")?;
            }
        }
        Ok(())
    }
}
