//! The generator against the judge, and the wire's edge cases.

use proptest::prelude::*;
use rand::seq::IteratorRandom;
use turnwire_core::testing::{hear, seeded_cases};
use turnwire_core::{Answer, Question, Random, Wire, game_suite, seeded};
use turnwire_tablut::{
    Board, History, Move, Position, Side, Situation, State, Tablut, Turn, bits, matrix_to_json,
};

game_suite!(Tablut, |situation, random: &mut Random| situation
    .position()
    .moves()
    .choose(random)
    .unwrap());

proptest! {
    #![proptest_config(seeded_cases(40))]

    #[test]
    fn the_judge_accepts_exactly_the_generated_moves(seed: u64, length in 0..80) {
        let (mut position, mut random) = (Position::OPENING, seeded(seed));
        for _ in 0..length {
            let step = position.moves().choose(&mut random);
            position = step.and_then(|step| position.play(step).unwrap().position()).unwrap_or(position);
        }
        let all = bits::squares(u128::MAX).flat_map(|from| bits::squares(u128::MAX).map(move |to| Move { from, to }));
        let accepted: Vec<Move> = all.filter(|&step| position.play(step).is_ok()).collect();
        prop_assert_eq!(accepted, position.moves().collect::<Vec<_>>());
    }
}

fn framed(body: &str) -> Vec<u8> {
    [&(body.len() as u32).to_be_bytes(), body.as_bytes()].concat()
}

fn opening() -> String {
    matrix_to_json(&Board::OPENING.matrix(), Turn::White)
}

fn first_move() -> Question<Tablut> {
    Question::Choose(Situation::new(Position::OPENING, &[]).unwrap())
}

#[test]
fn the_judge_says_where_and_why() {
    let board =
        "...B...../........./........./B......../....T..../........./....K..../........./........."
            .parse()
            .unwrap();
    let explained = |side, step: &str| {
        Position { board, side }.play(step.parse().unwrap()).unwrap_err().to_string()
    };
    assert_eq!(explained(Side::White, "a4-a3"), "it is white's turn, and white has no piece on a4");
    assert_eq!(
        explained(Side::White, "e7-e3"),
        "e7-e3 enters or crosses the throne, which nobody may, not even the king"
    );
    assert_eq!(
        explained(Side::Black, "a4-i4"),
        "a4-i4 enters or crosses the camp on i4, which only a piece in that camp may"
    );
    assert_eq!(explained(Side::Black, "a4-b5"), "a4-b5 is not along a row or a column");
    assert_eq!(
        Position::OPENING.play("e4-e3".parse().unwrap()).unwrap_err().to_string(),
        "e4-e3 is blocked by the piece on e3"
    );
}

#[test]
fn the_first_position_may_come_back_once() {
    let board =
        "B......../........./....W..../........./....K..../........./........./........./.........";
    let mut state = State { board: board.parse().unwrap(), turn: Turn::White };
    let mut history = History::default();
    let turns = ["e3-f3", "a1-a2", "f3-e3", "a2-a1", "e3-f3"].map(|step| {
        state = history.record(state.position().unwrap().play(step.parse().unwrap()).unwrap());
        state.turn
    });
    assert_eq!(turns[3..], [Turn::White, Turn::Draw]);
}

#[test]
fn keys_come_in_any_order_but_we_send_the_board_first() {
    let board = opening().strip_prefix("{\"board\":").unwrap().replace(",\"turn\":\"WHITE\"", "");
    assert_eq!(
        hear::<Tablut>(framed(&format!("{{ \"turn\": \"WHITE\",\n\"board\": {board}"))),
        Ok(vec![first_move()])
    );
}

#[test]
fn a_name_may_be_bare_or_outside_ascii() {
    for sent in ["\"Zoë\"", "Zoë", "\"Zo\\u00eb\""] {
        assert_eq!(
            Tablut::read_answer(&Question::Greet(Side::White), sent.as_bytes()),
            Ok(Answer::Name("Zoë".to_owned()))
        );
    }
}

#[test]
fn a_moves_turn_and_letter_case_are_ignored() {
    for sent in [r#"{"to":"H3","from":"E3"}"#, r#"{"turn":"W","from":"e3","to":"h3"}"#] {
        assert_eq!(
            Tablut::read_answer(&first_move(), sent.as_bytes()),
            Ok(Answer::Move("e3-h3".parse().unwrap()))
        );
    }
    assert!(
        Tablut::read_answer(&first_move(), br#"{"from":"e3","to":"j3"}"#)
            .unwrap_err()
            .0
            .contains("'j3' is no square")
    );
}

#[test]
fn a_bad_state_is_named() {
    let changed = |from, to| framed(&opening().replacen(from, to, 1));
    for (stream, cause) in [
        (vec![0xff; 4], "negative length -1"),
        (changed("\"EMPTY\",", ""), "not 9x9: row 1 has 8 squares"),
        (changed("[[", "[[],["), "not 9x9: it has 10 rows"),
        (changed("EMPTY", "QUEEN"), "unknown variant `QUEEN`"),
        (changed(":\"WHITE\"", ":\"RED\""), "unknown variant `RED`"),
        (changed("KING", "THRONE"), "one king, not 0"),
        (changed("EMPTY", "THRONE"), "the throne is e5, not a1"),
    ] {
        let error = hear::<Tablut>(stream).unwrap_err().0;
        assert!(error.contains(cause), "{error}");
    }
}
