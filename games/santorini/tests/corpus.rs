//! Compares our rules with the recorded answers of the reference model.

use serde_json::{Value, json};
use turnwire_core::corpus_test;
use turnwire_core::testing::records;
use turnwire_santorini::{Board, Color, Play, Squares};

fn read_board(record: &Value) -> Board {
    record["board"].to_string().parse().unwrap()
}

fn read_color(record: &Value) -> Color {
    if record["color"] == "white" { Color::White } else { Color::Blue }
}

/// A record lists every legal play, and may give the board that follows one of them.
fn check_plays(record: &Value) {
    let board = read_board(record);
    let color = read_color(record);

    let plays: Vec<Play> = board.plays(color).collect();
    let notations: Vec<String> = plays.iter().map(Play::notation).collect();
    assert_eq!(record["plays"], notations.join(" "), "{board}");

    let Some(index) = record["sample"]["index"].as_u64() else { return };
    let play = plays[index as usize];
    let after = board.play(color, play).unwrap();
    let expected_rows = &record["sample"]["after"];
    for square in Squares::ALL.iter() {
        let cell = match after.worker_on(square) {
            Some(worker) => json!([after.height(square), worker.name()]),
            None => json!(after.height(square)),
        };
        let expected = &expected_rows[usize::from(square.row())][usize::from(square.column())];
        assert_eq!(&cell, expected, "{play} in\n{board}");
    }
}

corpus_test!(legal_plays, "santorini", "legal.jsonl", check_plays);

#[test]
fn perft_matches_the_recorded_counts() {
    for record in records("tests/data/perft.json") {
        let board = read_board(&record);
        let color = read_color(&record);
        for (depth, count) in (1..).zip(record["counts"].as_array().unwrap()) {
            assert_eq!(*count, board.perft(color, depth), "depth {depth} from\n{board}");
        }
    }
}
