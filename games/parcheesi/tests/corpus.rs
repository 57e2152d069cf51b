//! Compares our rules with the answers of the course author's own program.

use std::collections::BTreeSet;

use serde_json::Value;
use turnwire_core::corpus_test;
use turnwire_core::testing::records;
use turnwire_parcheesi::{Board, Color, Dice, IllegalTurn, Leniency, Move, Pawn, Situation};

fn read_board(value: &Value) -> Board {
    value.as_str().unwrap().parse().unwrap()
}

fn read_color(value: &Value) -> Color {
    Color::named(value.as_str().unwrap()).unwrap()
}

fn read_number(value: &Value) -> u8 {
    value.as_u64().unwrap().try_into().unwrap()
}

fn read_situation(record: &Value) -> Situation {
    let faces: Vec<u8> = record["dice"].as_array().unwrap().iter().map(read_number).collect();
    Situation::new(
        read_board(&record["board"]),
        read_color(&record["color"]),
        Dice::new(&faces).unwrap(),
    )
}

/// Reads `[kind, color, id, start, distance]`. An entering move has only the first three.
fn read_move(value: &Value) -> Move {
    let pawn = Pawn::new(read_color(&value[1]), read_number(&value[2])).unwrap();
    match value[0].as_str().unwrap() {
        "enter" => Move::Enter(pawn),
        "main" => {
            Move::Main { pawn, start: read_number(&value[3]), distance: read_number(&value[4]) }
        }
        _ => Move::Home { pawn, start: read_number(&value[3]), distance: read_number(&value[4]) },
    }
}

fn reason_in_corpus(illegal: &IllegalTurn) -> &'static str {
    match illegal {
        IllegalTurn::WrongColor { .. } => "wrong-color",
        IllegalTurn::PawnNotThere { .. } => "pawn-not-there",
        IllegalTurn::NoEnteringRoll { .. } | IllegalTurn::NoSuchDie { .. } => "no-such-die",
        IllegalTurn::Overshoot { .. } => "overshoot",
        IllegalTurn::Blockade { .. } => "blocked",
        IllegalTurn::Safety { .. } => "safety-occupied",
        IllegalTurn::BlockadeMoved(..) => "blockade-moved",
        IllegalTurn::UnusedEntry(_) => "entry-unused",
        IllegalTurn::UnusedDie { .. } => "die-unused",
        other => panic!("{other}"),
    }
}

fn check_verdict(record: &Value) {
    let moves: Vec<Move> = record["moves"].as_array().unwrap().iter().map(read_move).collect();
    match read_situation(record).play(&moves) {
        Ok(played) => {
            assert_eq!(record["legal"], true, "{record}");
            assert_eq!(played.board, read_board(&record["after"]), "{record}");
            let leniency = played.leniency.map(|leniency| match leniency {
                Leniency::BlockadeInPassing => "blockade-in-passing",
                Leniency::DieOverlooked => "die-overlooked",
            });
            assert_eq!(leniency, record["lenient"].as_str(), "{record}");
        }
        Err(illegal) => {
            assert_eq!(record["reason"], reason_in_corpus(&illegal), "{illegal}: {record}")
        }
    }
}

fn check_turns(record: &Value) {
    let situation = read_situation(record);
    let choices = situation.choices();
    assert_eq!(record["ends"], choices.len(), "{record}");

    // Some records also list where the mover's own pawns can end.
    if let Some(expected) = record["own"].as_array() {
        let expected: BTreeSet<String> =
            expected.iter().map(|places| places.as_str().unwrap().to_owned()).collect();
        let actual: BTreeSet<String> =
            choices.iter().map(|choice| places_of(situation.color, choice.board)).collect();
        assert_eq!(actual, expected, "{record}");
    }
}

/// One colour's part of a board's notation, such as `5,S,r3,H`.
fn places_of(color: Color, board: Board) -> String {
    let notation = format!("{board:?}");
    notation.split('/').nth(color as usize).unwrap().to_owned()
}

fn check_penalty(record: &Value) {
    let before = read_board(&record["board"]);
    let color = read_color(&record["color"]);
    assert_eq!(before.after_penalty(color), read_board(&record["after"]), "{record}");
}

corpus_test!(verdicts, "parcheesi", "verdicts.jsonl", check_verdict);
corpus_test!(turns, "parcheesi", "turns.jsonl", check_turns);
corpus_test!(penalties, "parcheesi", "penalty.jsonl", check_penalty);

#[test]
#[ignore = "needs ../shared"]
fn the_courses_own_cases_get_the_same_verdicts() {
    for record in records("../../../shared/parcheesi/course-cases.jsonl") {
        check_verdict(&record);
    }
}
