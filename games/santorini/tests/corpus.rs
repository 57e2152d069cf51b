//! Our rules against the reference model's answers.

use serde_json::Value;
use turnwire_core::corpus_test;
use turnwire_core::testing::records;
use turnwire_santorini::{Board, Color, Play};

fn position(record: &Value) -> (Board, Color) {
    (
        record["board"].to_string().parse().unwrap(),
        Color::ALL[usize::from(record["color"] == "white")],
    )
}

fn check_plays(record: &Value) {
    let (board, color) = position(record);
    let plays: Vec<Play> = board.plays(color).collect();
    assert_eq!(
        record["plays"],
        plays.iter().map(Play::notation).collect::<Vec<_>>().join(" "),
        "{board}"
    );
    if let Some(index) = record["sample"]["index"].as_u64() {
        let (play, expected) = (plays[index as usize], &record["sample"]["after"]);
        let after = board.play(color, play).unwrap();
        for square in turnwire_santorini::Squares::ALL.iter() {
            let cell = match after.worker_on(square) {
                Some(worker) => serde_json::json!([after.height(square), worker.name()]),
                None => after.height(square).into(),
            };
            assert_eq!(
                cell,
                expected[usize::from(square.row())][usize::from(square.column())],
                "{play} in\n{board}"
            );
        }
    }
}

corpus_test!(legal_plays, "santorini", "legal.jsonl", check_plays);

#[test]
fn perft() {
    for record in records("tests/data/perft.json") {
        let (board, color) = position(&record);
        for (depth, count) in (1..).zip(record["counts"].as_array().unwrap()) {
            assert_eq!(*count, board.perft(color, depth), "depth {depth} from\n{board}");
        }
    }
}
