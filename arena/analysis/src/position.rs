//! Reads a position in any form that a user has.

use turnwire_core::{Editable, InvalidPosition, position_of_messages};

use crate::request_json::{FromRequest, RequestJson};

/// A message has at most this many bytes on the wire, unless a gateway is told otherwise. A request
/// that lists its choices may have as many as gRPC allows.
const MAX_TEXT_BYTES: usize = 4 << 20;

/// A game whose positions can be read, set up and analysed.
pub trait Analyzable: Editable + FromRequest {}

impl<G: Editable + FromRequest> Analyzable for G {}

/// Reads the one-line notation, legacy messages, or the JSON of a gRPC request.
///
/// `seat` says who moves, where a legacy message does not. Dice that are not given follow from `seed`.
pub fn read_position<G: Analyzable>(
    text: &str,
    seat: Option<usize>,
    seed: u64,
) -> Result<G::Position, InvalidPosition> {
    if text.len() > MAX_TEXT_BYTES {
        return Err(InvalidPosition::new(format!("a position has at most {MAX_TEXT_BYTES} bytes")));
    }
    let text = text.trim_start_matches('\u{feff}').trim();

    if let Some(request) = RequestJson::parse(text, G::PROTO_FILE) {
        let situation = G::situation_of_request(&request?)?;
        return G::position_of(&situation, seed).ok_or_else(InvalidPosition::game_over);
    }
    // Every legacy message has a bracket of some kind, and no notation has one.
    if text.contains(['<', '[', '{']) {
        return position_of_messages::<G>(text.as_bytes(), seat, seed);
    }
    G::read_notation(text, seed)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use turnwire_core::testing::seeded_cases;
    use turnwire_core::{Form, Question, Stepwise, question_text};
    use turnwire_parcheesi::Parcheesi;
    use turnwire_santorini::Santorini;
    use turnwire_tablut::Tablut;

    use super::*;

    const SANTORINI_REQUEST: &str = r#"{"color": "WHITE", "think_ms": 5, "board": {
        "heights": [0,1,0,0,0, 0,0,0,0,0, 0,0,2,0,0, 0,0,0,0,0, 0,0,0,0,0],
        "blue": [{"row": 0, "column": 0}, {"row": 0, "column": 4}],
        "white": [{"row": 4, "column": 0}, {"row": 4, "column": 4}]}}"#;

    fn notation_of<G: Analyzable>(text: &str) -> Result<String, String> {
        let position = read_position::<G>(text, None, 0).map_err(|error| error.to_string())?;
        Ok(G::write_notation(&position))
    }

    fn message_of<G: Stepwise>(position: &G::Position) -> String {
        question_text::<G>(&Question::Choose(G::situation(position)), Form::Spaced)
    }

    #[test]
    fn a_request_gives_its_position_with_either_spelling_of_a_field() {
        let expected = "01000/00000/00200/00000/00000 00,04/40,44 white";
        assert_eq!(notation_of::<Santorini>(SANTORINI_REQUEST).unwrap(), expected);
        let camel_case = SANTORINI_REQUEST.replace("think_ms", "thinkMs");
        assert_eq!(
            notation_of::<Santorini>(&format!("\u{feff}{camel_case}\r\n")).unwrap(),
            expected
        );

        let placing = r#"{"color": "WHITE",
            "opponent": [{"row": 0, "column": 0}, {"row": 2, "column": 0}]}"#;
        assert!(notation_of::<Santorini>(placing).unwrap().ends_with("00,20/- white"));
    }

    #[test]
    fn a_wrong_request_is_refused_with_its_field() {
        for (old, new, cause) in [
            ("think_ms", "thinking", "'thinking'"),
            ("0,1,0,0,0", "0,9,0,0,0", "board.heights[1]"),
            ("WHITE", "pink", "pink"),
            ("]}}", "]}", "EOF"),
        ] {
            let error = notation_of::<Santorini>(&SANTORINI_REQUEST.replace(old, new)).unwrap_err();
            assert!(error.contains(cause), "{error}");
        }
    }

    #[test]
    fn a_message_needs_a_seat_only_if_nothing_in_it_says_who_moves() {
        let tablut = Tablut::opening(0);
        let read = notation_of::<Tablut>(&message_of::<Tablut>(&tablut));
        assert_eq!(read.unwrap(), Tablut::write_notation(&tablut));

        let do_move = message_of::<Parcheesi>(&Parcheesi::opening(0));
        assert!(notation_of::<Parcheesi>(&do_move).unwrap_err().contains("who moves"));
        let greeted = format!("<start-game> blue </start-game>\n{do_move}");
        assert!(notation_of::<Parcheesi>(&greeted).unwrap().contains(" blue dice="));
    }

    fn read_and_play<G: Analyzable>(text: &str) {
        if let Ok(position) = read_position::<G>(text, Some(0), 0) {
            assert!(G::after(&position, &G::legal_moves(&position)[0]).is_ok(), "{text}");
        }
    }

    proptest! {
        #![proptest_config(seeded_cases(300))]

        #[test]
        fn damaged_text_is_refused_or_can_be_played(
            text in prop::sample::select(vec![
                SANTORINI_REQUEST.to_owned(),
                message_of::<Tablut>(&Tablut::opening(0)),
                message_of::<Parcheesi>(&Parcheesi::opening(0)),
                Parcheesi::write_notation(&Parcheesi::opening(0)),
                Santorini::write_notation(&Santorini::opening(0)),
            ]),
            index: prop::sample::Index,
            inserted in "[-0-9a-z{}<>,/= é]{0,2}",
        ) {
            let index = index.index(text.len());
            let damaged = format!("{}{inserted}{}", &text[..index], &text[index + 1..]);
            read_and_play::<Parcheesi>(&damaged);
            read_and_play::<Santorini>(&damaged);
            read_and_play::<Tablut>(&damaged);
        }
    }
}
