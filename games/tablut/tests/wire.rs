//! Tests the protocol's edge cases: the order of keys, unusual names and moves, and bad states.

use turnwire_core::testing::read_questions;
use turnwire_core::{Answer, Question, Wire};
use turnwire_tablut::{Board, Position, Side, Situation, Tablut, Turn, matrix_to_json};

fn frame(body: &str) -> Vec<u8> {
    let length = body.len() as u32;
    [&length.to_be_bytes(), body.as_bytes()].concat()
}

fn opening_json() -> String {
    matrix_to_json(&Board::OPENING.matrix(), Turn::White)
}

fn ask_first_move() -> Question<Tablut> {
    Question::Choose(Situation::new(Position::OPENING, &[]).unwrap())
}

/// Asserts that a client refuses `stream`, with an error that contains `cause`.
#[track_caller]
fn assert_refused(stream: Vec<u8>, cause: &str) {
    let error = read_questions::<Tablut>(stream).unwrap_err().0;
    assert!(error.contains(cause), "{error}");
}

#[test]
fn keys_come_in_any_order_but_we_send_the_board_first() {
    let ours = opening_json();
    let without_prefix = ours.strip_prefix(r#"{"board":"#).unwrap();
    let rows = without_prefix.strip_suffix(r#","turn":"WHITE"}"#).unwrap();

    let turn_first = format!("{{ \"turn\": \"WHITE\",\n\"board\": {rows}}}");
    assert_eq!(read_questions::<Tablut>(frame(&turn_first)), Ok(vec![ask_first_move()]));
}

#[test]
fn a_name_may_be_bare_or_outside_ascii() {
    for sent in ["\"Zoë\"", "Zoë", "\"Zo\\u00eb\""] {
        let answer = Tablut::read_answer(&Question::Greet(Side::White), sent.as_bytes());
        assert_eq!(answer, Ok(Answer::Name("Zoë".to_owned())));
    }
}

#[test]
fn the_turn_and_the_letter_case_of_a_move_are_ignored() {
    let read = |sent: &str| Tablut::read_answer(&ask_first_move(), sent.as_bytes());
    for sent in [r#"{"to":"H3","from":"E3"}"#, r#"{"turn":"W","from":"e3","to":"h3"}"#] {
        assert_eq!(read(sent), Ok(Answer::Move("e3-h3".parse().unwrap())));
    }

    let error = read(r#"{"from":"e3","to":"j3"}"#).unwrap_err().0;
    assert!(error.contains("'j3' is no square"), "{error}");
}

#[test]
fn a_bad_state_is_refused_with_the_reason() {
    assert_refused(vec![0xff; 4], "negative length -1");

    let opening_with = |old, new| frame(&opening_json().replacen(old, new, 1));
    assert_refused(opening_with("\"EMPTY\",", ""), "not 9x9: row 1 has 8 squares");
    assert_refused(opening_with("[[", "[[],["), "not 9x9: it has 10 rows");
    assert_refused(opening_with("EMPTY", "QUEEN"), "unknown variant `QUEEN`");
    assert_refused(opening_with(":\"WHITE\"", ":\"RED\""), "unknown variant `RED`");
    assert_refused(opening_with("KING", "THRONE"), "one king, not 0");
    assert_refused(opening_with("EMPTY", "THRONE"), "the throne is e5, not a1");
}
