//! Sample data for this crate's tests.

use std::time::Duration;

use turnwire_core::{Comment, FaultKind};
use turnwire_referee::{Exchange, Forfeit, GameRecord, Machine, Score, SeatRecord, ThinkingTime};

use crate::{SettingsChange, Store, TournamentGame};

/// A game of one seat that has `text` in its text fields, such as the player's name.
pub(crate) fn sample_record(text: &str) -> GameRecord {
    let seat = SeatRecord {
        seat: text.to_owned(),
        player: text.to_owned(),
        score: Score::Draw,
        forfeit: Some(Forfeit { kind: FaultKind::Late, reason: text.to_owned() }),
        warning: Some(text.to_owned()),
        version: Some(text.to_owned()),
        thinking: ThinkingTime {
            moves: 3,
            total: Duration::from_micros(9),
            longest: Duration::from_micros(5),
            allowed: Some(Duration::from_micros(4)),
        },
        luck: -0.25,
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
        move_as_read: Some(text.to_owned()),
        comment: Comment::new(Some(-0.25), Some(text.to_owned())),
    };
    GameRecord {
        game: text.to_owned(),
        seed: u64::MAX,
        started_ms: 1,
        seats: vec![seat],
        final_board: text.to_owned(),
        capped_at: Some(500),
        machine: Some(Machine { name: text.to_owned(), nodes_per_second: u64::MAX }),
        moves_hash: u64::MAX - 1,
        exchanges: vec![exchange; 2],
    }
}

pub(crate) fn sample_game(text: &str, label: &str) -> TournamentGame {
    TournamentGame::pack(sample_record(text), label.to_owned())
}

/// A store in memory, and the number of its one tournament, whose settings are `{}`.
pub(crate) fn store_with_cup() -> (Store, i64) {
    let mut store = Store::open(Store::IN_MEMORY.as_ref()).unwrap();
    let cup = store.save_tournament(&SettingsChange::first("cup", "{}")).unwrap().unwrap();
    (store, cup)
}
