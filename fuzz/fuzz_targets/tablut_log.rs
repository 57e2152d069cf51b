//! An input is a log of the official Tablut server. A game that is imported keeps its moves.

#![no_main]

use turnwire_core::{Answer, Question};
use turnwire_fuzz::accepted;
use turnwire_referee::{GameRecord, recorded_moves};
use turnwire_tablut::{Tablut, read_server_log};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let Some(game) = accepted(read_server_log(text)) else { return };
    let mut logged = Vec::new();
    for exchange in &game.exchanges {
        match (&exchange.question, &exchange.reply) {
            (Question::Choose(situation), Ok(Answer::Move(chosen))) => {
                assert!(situation.position().play(*chosen).is_ok(), "{chosen} is legal");
                logged.push((*situation.position(), Some(*chosen)));
            }
            (Question::Choose(situation), _) => logged.push((*situation.position(), None)),
            _ => {}
        }
    }

    let record = GameRecord::of_logged(&game, 0, 0);
    let stored = recorded_moves::<Tablut>(&record.exchanges);
    let stored = stored.iter().map(|recorded| (*recorded.situation.position(), recorded.played));
    assert_eq!(Vec::from_iter(stored), logged);
});
