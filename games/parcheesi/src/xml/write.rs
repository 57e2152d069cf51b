//! Writes messages in the spec's form.

use quick_xml::escape::partial_escape;
use turnwire_core::{Answer, Question};

use crate::{Board, Color, Move, Parcheesi, Pawn, Place};

pub(crate) fn write_question(question: &Question<Parcheesi>, out: &mut Vec<u8>) {
    write_line(out, |xml| match question {
        Question::Greet(color) => xml.element("start-game", |xml| xml.token(&[color.name()])),
        Question::Choose(situation) => xml.element("do-move", |xml| {
            xml.board(&situation.board);
            xml.element("dice", |xml| {
                for &face in situation.dice.faces() {
                    xml.number("die", face);
                }
            });
        }),
        Question::Notify(_) => xml.element("doubles-penalty", |_| {}),
    });
}

pub(crate) fn write_answer(answer: &Answer<Parcheesi>, out: &mut Vec<u8>) {
    write_line(out, |xml| match answer {
        Answer::Name(name) => xml.element("name", |xml| xml.text(name)),
        Answer::Move(turn) => xml.element("moves", |xml| {
            for &step in turn.iter() {
                xml.pawn_move(step);
            }
        }),
        Answer::Acknowledged => xml.element("void", |_| {}),
    });
}

pub(crate) fn write_error(cause: &str, out: &mut Vec<u8>) {
    write_line(out, |xml| xml.element("error", |xml| xml.text(cause)));
}

/// Appends one message to `out`, with a space between tokens and a newline at the end.
fn write_line(out: &mut Vec<u8>, write_message: impl FnOnce(&mut XmlWriter<'_>)) {
    write_message(&mut XmlWriter { out });
    // The newline replaces the space after the last token.
    out.pop();
    out.push(b'\n');
}

struct XmlWriter<'a> {
    out: &'a mut Vec<u8>,
}

impl XmlWriter<'_> {
    /// Writes `parts` with nothing between them, and then a space.
    fn token(&mut self, parts: &[&str]) {
        for part in parts {
            self.out.extend_from_slice(part.as_bytes());
        }
        self.out.push(b' ');
    }

    fn element(&mut self, name: &str, content: impl FnOnce(&mut Self)) {
        self.token(&["<", name, ">"]);
        content(self);
        self.token(&["</", name, ">"]);
    }

    fn number(&mut self, name: &str, number: u8) {
        self.element(name, |xml| xml.token(&[itoa::Buffer::new().format(number)]));
    }

    fn text(&mut self, text: &str) {
        let escaped = partial_escape(text)
            .replace('\n', "&#10;")
            .replace('\r', "&#13;")
            .replace('\t', "&#9;");
        // XML cannot hold the other control characters, even as entities.
        let is_forbidden = |character: char| {
            character.is_control() || matches!(character, '\u{fffe}' | '\u{ffff}')
        };
        if !escaped.is_empty() {
            self.token(&[&escaped.replace(is_forbidden, "\u{fffd}")]);
        }
    }

    fn pawn(&mut self, pawn: Pawn) {
        self.element("pawn", |xml| {
            xml.element("color", |xml| xml.token(&[pawn.color.name()]));
            xml.number("id", pawn.id);
        });
    }

    fn pawn_move(&mut self, step: Move) {
        let (name, pawn, start, distance) = match step {
            Move::Enter(pawn) => return self.element("enter-piece", |xml| xml.pawn(pawn)),
            Move::Main { pawn, start, distance } => ("move-piece-main", pawn, start, distance),
            Move::Home { pawn, start, distance } => ("move-piece-home", pawn, start, distance),
        };
        self.element(name, |xml| {
            xml.pawn(pawn);
            xml.number("start", start);
            xml.number("distance", distance);
        });
    }

    fn board(&mut self, board: &Board) {
        let places = places_in_spec_order(board);
        self.element("board", |xml| {
            xml.section("start", &places, |place| place == Place::Start);
            xml.section("main", &places, |place| matches!(place, Place::Ring(_)));
            xml.section("home-rows", &places, |place| matches!(place, Place::Row(_)));
            xml.section("home", &places, |place| place == Place::Home);
        });
    }

    /// Writes a section of the board, with each of `places` that `belongs` in it.
    fn section(&mut self, name: &str, places: &[(Pawn, Place)], belongs: impl Fn(Place) -> bool) {
        self.element(name, |xml| {
            for &(pawn, place) in places.iter().filter(|&&(_, place)| belongs(place)) {
                match place {
                    Place::Start | Place::Home => xml.pawn(pawn),
                    Place::Ring(square) | Place::Row(square) => xml.element("piece-loc", |xml| {
                        xml.pawn(pawn);
                        xml.number("loc", square);
                    }),
                }
            }
        });
    }
}

/// Every pawn and its place, so that each section comes in the order of the spec's examples.
fn places_in_spec_order(board: &Board) -> [(Pawn, Place); 16] {
    // At start and at home, the colours go from Z to A, and the ids from 3 to 0.
    let colors = [Color::Yellow, Color::Red, Color::Green, Color::Blue];
    let mut places = std::array::from_fn(|index| {
        let pawn = colors[index / 4].pawns()[3 - index % 4];
        (pawn, board.place(pawn))
    });

    // The ring goes from its last square to its first, and the home rows in the order of play. The
    // sort is stable, so ties keep the order above.
    places.sort_by_key(|&(pawn, place)| match place {
        Place::Ring(square) => -i16::from(square),
        Place::Row(_) => pawn.color as i16,
        Place::Start | Place::Home => 0,
    });
    places
}
