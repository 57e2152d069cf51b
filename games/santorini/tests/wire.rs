//! Tests the protocol's edge cases: framing, bad boards, and the order of messages.

use turnwire_core::testing::{messages, read_questions};
use turnwire_core::{
    Answer, Dialler, GameState, Opening, Phase, Question, Refereed, Session, Wire,
};
use turnwire_santorini::{REFUSAL, Santorini};

type SantoriniSession = <Santorini as Wire>::Session;
type SantoriniState = <Santorini as Refereed>::GameState;

const EMPTY_BOARD: &str = "[[0,0,0,0,0],[0,0,0,0,0],[0,0,0,0,0],[0,0,0,0,0],[0,0,0,0,0]]";
const BOARD: &str = concat!(
    r#"[[[0,"blue1"],2,0,0,[0,"blue2"]],"#,
    r#"[4,[0,"white1"],0,0,0],"#,
    r#"[0,0,0,0,0],"#,
    r#"[0,0,0,0,0],"#,
    r#"[0,0,0,0,[2,"white2"]]]"#,
);

/// The two messages that begin blue's game.
fn register_and_place() -> String {
    format!(r#"["Register"]["Place","blue",{EMPTY_BOARD}]"#)
}

/// Asserts that a player refuses `stream`, with an error that contains `cause`.
#[track_caller]
fn assert_refused(stream: &str, cause: &str) {
    let error = read_questions::<Santorini>(stream).unwrap_err().0;
    assert!(error.contains(cause), "{error}");
}

#[test]
fn values_may_be_spread_out_run_together_and_split_anywhere() {
    let stream = "\u{feff}[\r\n \"Register\"\n]\"a]\\\"[\"[[1],\t[2]]\n\n".as_bytes();
    let expected = ["[\r\n \"Register\"\n]", "\"a]\\\"[\"", "[[1],\t[2]]"].map(Vec::from);
    for chunk_size in 1..stream.len() {
        assert_eq!(messages::<Santorini>(stream, chunk_size).unwrap(), expected);
    }
}

#[test]
fn a_bad_byte_is_refused_before_its_message_ends() {
    assert_refused("5", "a JSON list or string");
    assert_refused("[\"Play\", {", "only lists, strings and whole numbers");
    assert_refused("[\"Regis\n", "control character");
    assert_refused(&"[".repeat(33), "more than 32 levels deep");
    assert_eq!(read_questions::<Santorini>("[".repeat(32)), Ok(vec![]));
}

#[test]
fn an_impossible_board_is_refused_with_the_reason() {
    let play_with =
        |old, new| format!(r#"{}["Play",{}]"#, register_and_place(), BOARD.replacen(old, new, 1));
    assert_refused(&play_with("blue2", "blue1"), "blue1 is on it twice");
    assert_refused(&play_with(r#"[0,"blue2"]"#, "0"), "blue2 is missing");
    assert_refused(&play_with("[4,", "[5,"), "[1,0] has height 5");
    assert_refused(&play_with(r#"[2,"white2"]"#, r#"[3,"white2"]"#), "white2 stands at height 3");
    assert_refused(&play_with("[0,0,0,0,0],", ""), "five rows of five cells");

    let place_with = |first_cell| register_and_place().replacen('0', first_cell, 1);
    assert_refused(&place_with("1"), "no buildings");
    assert_refused(&place_with(r#"[0,"white1"]"#), "no workers, or both of white's");
}

#[test]
fn messages_come_in_the_order_of_a_game() {
    assert_refused(&format!(r#"["Play",{BOARD}]"#), "the first message must be Register");
    assert_refused(r#"["Register"]["Game Over","x"]"#, "Place must follow Register");
    assert_refused(&register_and_place().repeat(2), "only Play and Game Over may follow Place");
    assert_refused(
        &format!(r#"{}["Game Over","x"]["Register"]"#, register_and_place()),
        "nothing may follow Game Over",
    );
}

#[test]
fn a_player_that_dialled_plays_again_after_game_over() {
    // The second game begins with Register, and the third with Place.
    let game = format!(r#"{}["Game Over","x"]"#, register_and_place());
    let stream = format!(r#"{game}{game}["Place","white",{EMPTY_BOARD}]"#);

    let mut session = SantoriniSession::new(Dialler::Player, 0);
    for message in messages::<Santorini>(stream.as_bytes(), 7).unwrap() {
        session.read_question(&message).unwrap();
    }
}

#[test]
fn the_refusal_string_is_not_accepted_as_a_name() {
    let read_name =
        |text: &str| Santorini::read_answer(&Question::Greet(()), format!("{text:?}").as_bytes());
    assert_eq!(read_name("Ada"), Ok(Answer::Name("Ada".to_owned())));
    assert!(read_name(REFUSAL).is_err());
}

#[test]
fn a_forfeit_leaves_the_other_connection_ready_for_the_next_game() {
    // The first six questions are Register, Place and Play, each to blue and then to white.
    for forfeit_at in 0..6 {
        let mut state = SantoriniState::new(0, Opening::Standard);
        let mut sessions = [0, 1].map(|seat| SantoriniSession::new(Dialler::Player, seat));

        for question_index in 0.. {
            let Some((seat, question)) = state.pending() else { break };
            let mut message = Vec::new();
            Santorini::write_question(&question, &mut message);
            sessions[seat].read_question(&message).unwrap();

            if question_index == forfeit_at {
                state.eject();
            } else {
                state.accept(&question.fallback()).unwrap();
            }
        }

        let other_seat = 1 - forfeit_at % 2;
        assert_eq!(sessions[other_seat].phase(), Phase::Waiting, "forfeit at {forfeit_at}");
    }
}
