use quick_xml::escape::partial_escape;
use turnwire_core::{Answer, Question};

use crate::{Board, Color, Move, Parcheesi, Pawn, Place};

pub(crate) fn write_question(question: &Question<Parcheesi>, out: &mut Vec<u8>) {
    Line::write(out, |xml| match question {
        Question::Greet(color) => xml.element("start-game", |xml| xml.token(&[color.name()])),
        Question::Choose(situation) => xml.element("do-move", |xml| {
            xml.board(&situation.board);
            xml.element("dice", |xml| {
                situation.dice.faces().iter().for_each(|&face| xml.number("die", face))
            });
        }),
        Question::Notify(_) => xml.element("doubles-penalty", |_| {}),
    });
}

pub(crate) fn write_answer(answer: &Answer<Parcheesi>, out: &mut Vec<u8>) {
    Line::write(out, |xml| match answer {
        Answer::Name(name) => xml.element("name", |xml| xml.text(name)),
        Answer::Move(turn) => {
            xml.element("moves", |xml| turn.iter().for_each(|&step| xml.step(step)))
        }
        Answer::Acknowledged => xml.element("void", |_| {}),
    });
}

pub(crate) fn write_error(cause: &str, out: &mut Vec<u8>) {
    Line::write(out, |xml| xml.element("error", |xml| xml.text(cause)));
}

/// The spec's form: one space between tokens, and a newline at the end.
struct Line<'a>(&'a mut Vec<u8>);

impl Line<'_> {
    fn write(out: &mut Vec<u8>, message: impl FnOnce(&mut Line<'_>)) {
        message(&mut Line(out));
        out.pop();
        out.push(b'\n');
    }

    fn token(&mut self, parts: &[&str]) {
        parts.iter().for_each(|part| self.0.extend_from_slice(part.as_bytes()));
        self.0.push(b' ');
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
        // XML has no way to spell the other control characters.
        let unspellable = |character: char| {
            character.is_control() || matches!(character, '\u{fffe}' | '\u{ffff}')
        };
        if !escaped.is_empty() {
            self.token(&[&escaped.replace(unspellable, "\u{fffd}")]);
        }
    }

    fn pawn(&mut self, pawn: Pawn) {
        self.element("pawn", |xml| {
            xml.element("color", |xml| xml.token(&[pawn.color.name()]));
            xml.number("id", pawn.id);
        });
    }

    fn step(&mut self, step: Move) {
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

    /// Lists each section in the order of the spec's examples: resting pawns by colour from Z to
    /// A, the ring from its last square, and the home rows in the order of play.
    fn board(&mut self, board: &Board) {
        let colors = [Color::Yellow, Color::Red, Color::Green, Color::Blue];
        let mut places: [(Pawn, Place); 16] = std::array::from_fn(|index| {
            let pawn = colors[index / 4].pawns()[3 - index % 4];
            (pawn, board.place(pawn))
        });
        places.sort_by_key(|&(pawn, place)| match place {
            Place::Ring(square) => -i16::from(square),
            Place::Row(_) => pawn.color as i16,
            Place::Start | Place::Home => 0,
        });
        self.element("board", |xml| {
            xml.section("start", &places, |place| place == Place::Start);
            xml.section("main", &places, |place| matches!(place, Place::Ring(_)));
            xml.section("home-rows", &places, |place| matches!(place, Place::Row(_)));
            xml.section("home", &places, |place| place == Place::Home);
        });
    }

    fn section(&mut self, name: &str, places: &[(Pawn, Place)], holds: impl Fn(Place) -> bool) {
        self.element(name, |xml| {
            for &(pawn, place) in places.iter().filter(|&&(_, place)| holds(place)) {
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
