//! A board as one line of text, and as a table for people.

use std::fmt;
use std::str::FromStr;

use turnwire_core::excerpt;

use crate::{Board, Color, ImpossibleBoard, Pawn, Place};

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
