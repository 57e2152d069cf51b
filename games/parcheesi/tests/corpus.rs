//! Our rules against the answers of the course author's own program.

use std::collections::BTreeSet;

use serde_json::Value;
use turnwire_core::corpus_test;
use turnwire_core::testing::records;
use turnwire_parcheesi::{Board, Color, Dice, IllegalTurn, Leniency, Move, Pawn, Situation};

fn board(value: &Value) -> Board {
    value.as_str().unwrap().parse().unwrap()
}

fn color(value: &Value) -> Color {
    Color::named(value.as_str().unwrap()).unwrap()
}

fn number(value: &Value) -> u8 {
    value.as_u64().unwrap().try_into().unwrap()
}

fn situation(record: &Value) -> Situation {
    let faces: Vec<u8> = record["dice"].as_array().unwrap().iter().map(number).collect();
    Situation::new(board(&record["board"]), color(&record["color"]), Dice::new(&faces).unwrap())
}

fn step(value: &Value) -> Move {
    let pawn = Pawn::new(color(&value[1]), number(&value[2])).unwrap();
    match value[0].as_str().unwrap() {
        "enter" => Move::Enter(pawn),
        "main" => Move::Main { pawn, start: number(&value[3]), distance: number(&value[4]) },
        _ => Move::Home { pawn, start: number(&value[3]), distance: number(&value[4]) },
    }
}

fn reason(illegal: &IllegalTurn) -> &'static str {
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
    let moves: Vec<Move> = record["moves"].as_array().unwrap().iter().map(step).collect();
    match situation(record).play(&moves) {
        Ok(played) => {
            assert_eq!(record["legal"], true, "{record}");
            assert_eq!(played.board, board(&record["after"]), "{record}");
            let leniency = played.leniency.map(|leniency| match leniency {
                Leniency::BlockadeInPassing => "blockade-in-passing",
                Leniency::DieOverlooked => "die-overlooked",
            });
            assert_eq!(leniency, record["lenient"].as_str(), "{record}");
        }
        Err(illegal) => assert_eq!(record["reason"], reason(&illegal), "{illegal}: {record}"),
    }
}

fn check_turns(record: &Value) {
    let situation = situation(record);
    let choices = situation.choices();
    assert_eq!(record["ends"], choices.len(), "{record}");
    if let Some(expected) = record["own"].as_array() {
        let group = |board: Board| {
            format!("{board:?}").split('/').nth(situation.color as usize).unwrap().to_owned()
        };
        let own: BTreeSet<String> = choices.iter().map(|choice| group(choice.board)).collect();
        assert_eq!(
            own,
            expected.iter().map(|group| group.as_str().unwrap().to_owned()).collect(),
            "{record}"
        );
    }
}

fn check_penalty(record: &Value) {
    assert_eq!(
        board(&record["board"]).after_penalty(color(&record["color"])),
        board(&record["after"]),
        "{record}"
    );
}

corpus_test!(verdicts, "parcheesi", "verdicts.jsonl", check_verdict);
corpus_test!(turns, "parcheesi", "turns.jsonl", check_turns);
corpus_test!(penalties, "parcheesi", "penalty.jsonl", check_penalty);

#[test]
#[ignore = "needs ../shared"]
fn the_courses_own_cases() {
    records("../../../shared/parcheesi/course-cases.jsonl").iter().for_each(check_verdict);
}
