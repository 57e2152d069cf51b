//! Imports logs in the official server's format.

use proptest::prelude::*;
use turnwire_core::testing::seeded_cases;
use turnwire_core::{Fault, FaultKind, LoggedGame, Outcome, Question};
use turnwire_tablut::{Position, State, Tablut, Turn, read_server_log};

/// The king escapes with the last of these.
const MOVES: [&str; 9] =
    ["e3-h3", "a4-a3", "e4-b4", "a3-a2", "e5-e3", "a2-a1", "e3-c3", "a1-a2", "c3-c1"];

fn entry(second: usize, message: &str) -> String {
    format!(
        "Dec 02, 2020 12:59:{second:02} PM domain.GameAshtonTablut checkMove\nFINE: {message}\n"
    )
}

fn state_entry(second: usize, state: State) -> String {
    let rows = format!("{:?}", state.board).replace('.', "O").replace('/', "\n");
    let turn = match state.turn {
        Turn::White => "W",
        Turn::Black => "B",
        Turn::WhiteWin => "WW",
        Turn::BlackWin => "BW",
        Turn::Draw => "D",
    };
    entry(second, &format!("Stato:\n{rows}\n-\n{turn}"))
}

/// A move that is illegal or unreadable is attempted, and gets no board.
fn log_of(moves: &[&str]) -> String {
    let mut state = State::from(Position::OPENING);
    let mut log = entry(0, "Players:\tAda\tvs\tBob") + &state_entry(0, state);
    for (index, text) in moves.iter().enumerate() {
        let second = 2 * (index + 1);
        log += &entry(second, &format!("Turn: W Pawn from {}", text.replace('-', " to ")));
        let position = state.position().unwrap();
        if let Some(next) = text.parse().ok().and_then(|chosen| position.play(chosen).ok()) {
            state = next;
            log += &state_entry(second, state);
        }
    }
    log
}

fn fault_of(game: &LoggedGame<Tablut>) -> Option<FaultKind> {
    game.exchanges.iter().find_map(|exchange| exchange.reply.as_ref().err().map(Fault::kind))
}

#[test]
fn a_whole_game_is_read_from_an_old_server_in_italian_too() {
    let log = log_of(&MOVES);
    let italian = log.replace("FINE", "BUONO").replace("Dec", "dic").replace('\n', "\r\n");
    for text in [log, italian.replace("Players:", "Players:\tWhite:")] {
        let game = read_server_log(&text).unwrap();
        assert_eq!((game.players.join(" "), game.outcome), ("Ada Bob".into(), Outcome::Won(0)));

        let moves = game.exchanges.iter().filter(|one| matches!(one.question, Question::Choose(_)));
        let (texts, seconds): (Vec<_>, Vec<_>) =
            moves.map(|one| (one.reply.as_ref().unwrap().to_string(), one.took.as_secs())).unzip();
        assert_eq!((texts, seconds), (MOVES.map(String::from).into(), vec![2; MOVES.len()]));
    }
}

#[test]
fn a_game_that_ends_early_is_lost_by_the_side_to_move() {
    for (moves, kind) in [
        (&["e3-h3"][..], FaultKind::Disconnected),
        (&["e3-h3", "a4-b5"], FaultKind::Illegal),
        (&["e3-h3", "null-null"], FaultKind::Unreadable),
    ] {
        let game = read_server_log(&log_of(moves)).unwrap();
        assert_eq!((game.outcome, fault_of(&game)), (Outcome::Won(0), Some(kind)));
    }
}

#[test]
fn an_illegal_move_that_the_server_forgives_is_a_warning() {
    let game = read_server_log(&log_of(&[&["e3-f4"], &MOVES[..]].concat())).unwrap();
    assert_eq!((game.outcome, fault_of(&game)), (Outcome::Won(0), None));
    assert_eq!(game.exchanges.iter().filter(|exchange| exchange.warning.is_some()).count(), 1);
}

#[test]
fn a_log_that_the_rules_do_not_bear_out_is_refused_with_its_line() {
    let log = log_of(&MOVES);
    for (text, cause) in [
        (log.replace("e3 to h3", "e3 to g3"), "line 19: e3-g3 does not lead to this state"),
        (log.replace("OOOBBBOOO", "OOBBBOO"), "line 4: this is no board"),
        (log.repeat(2), "a second game begins"),
        (log_of(&[]), "nobody has moved"),
        ("a shopping list".to_owned(), "it has no board"),
    ] {
        let error = read_server_log(&text).err().unwrap().to_string();
        assert!(error.contains(cause), "{error}");
    }
}

proptest! {
    #![proptest_config(seeded_cases(300))]

    #[test]
    fn a_log_that_is_cut_anywhere_gives_the_moves_before_the_cut(cut: prop::sample::Index) {
        let log = log_of(&MOVES);
        let Ok(game) = read_server_log(&log[..cut.index(log.len())]) else { return Ok(()) };
        let replies = game.exchanges.iter().filter(|one| matches!(one.question, Question::Choose(_)));
        for (reply, expected) in replies.filter_map(|one| one.reply.as_ref().ok()).zip(MOVES) {
            prop_assert_eq!(reply.to_string(), expected);
        }
        prop_assert_ne!(game.outcome, Outcome::Drawn);
    }
}
