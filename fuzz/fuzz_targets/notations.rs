//! The first line of an input is a position of any game, and each later line is a move.

#![no_main]

use turnwire_core::{GameState, Next, Refereed, Stepwise};
use turnwire_fuzz::accepted;
use turnwire_parcheesi::Parcheesi;
use turnwire_santorini::Santorini;
use turnwire_tablut::Tablut;

libfuzzer_sys::fuzz_target!(|text: &str| {
    check_game::<Parcheesi>(text);
    check_game::<Santorini>(text);
    check_game::<Tablut>(text);
});

fn check_game<G: Stepwise + Refereed>(text: &str) {
    let mut lines = text.split('\n');
    let notation = lines.next().unwrap_or_default();
    if let Some(state) = accepted(G::GameState::from_notation(notation, 0)) {
        assert!(state.pending().is_some(), "a referee can start from it");
    }

    let Some(mut position) = accepted(G::read_notation(notation, 0)) else { return };
    check_position::<G>(&position);
    for line in lines {
        let Some(chosen) = accepted(G::read_move(&position, line)) else { continue };
        assert_eq!(G::read_move(&position, &G::write_move(&chosen)).unwrap(), chosen);
        if let Some(Next::Position(next)) = accepted(G::after(&position, &chosen)) {
            position = next;
            check_position::<G>(&position);
        }
    }
}

/// The position can be written and read again, and it has a legal move.
fn check_position<G: Stepwise>(position: &G::Position) {
    let notation = G::write_notation(position);
    let read_again = G::read_notation(&notation, 0).unwrap();
    assert!(G::key(&read_again) == G::key(position), "{notation}");
    assert!(G::with_memory(read_again, &G::write_memory(position)).is_some(), "{notation}");

    G::phase(position);
    let fallback = G::fallback(&G::situation(position));
    assert!(G::after(position, &fallback).is_ok(), "{notation}");
}
