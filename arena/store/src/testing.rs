//! Sample data for this crate's tests.

use turnwire_core::FaultKind;
use turnwire_referee::{Exchange, Forfeit, GameRecord, Score, SeatRecord};

/// A game of one seat that has `text` in its text fields, such as the player's name.
pub(crate) fn sample_record(text: &str) -> GameRecord {
    let seat = SeatRecord {
        seat: text.to_owned(),
        player: text.to_owned(),
        score: Score::Draw,
        forfeit: Some(Forfeit { kind: FaultKind::Late, reason: text.to_owned() }),
        warning: Some(text.to_owned()),
        version: Some(text.to_owned()),
    };
    let exchange = Exchange {
        seat: text.to_owned(),
        sent: text.to_owned(),
        received: text.to_owned(),
        micros: 7,
        answer: None,
        warning: None,
        fault: Some(text.to_owned()),
        output: Some(text.to_owned()),
    };
    GameRecord {
        game: text.to_owned(),
        seed: u64::MAX,
        started_ms: 1,
        seats: vec![seat],
        final_board: text.to_owned(),
        exchanges: vec![exchange; 2],
    }
}
