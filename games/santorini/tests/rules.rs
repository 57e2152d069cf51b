//! The generator against the judge, and the wire's edge cases.

use proptest::prelude::*;
use rand::seq::IndexedRandom;
use turnwire_core::testing::{hear, messages, seeded_cases};
use turnwire_core::{
    Answer, Dialler, Game, GameState, Opening, Phase, Question, Random, Session, Wire, game_suite,
};
use turnwire_santorini::{
    BROKEN, Board, Color, Direction, Move, Play, Santorini, Situation, Squares, Worker,
};

game_suite!(Santorini, |situation, random: &mut Random| *situation.moves().choose(random).unwrap());

fn boards() -> impl Strategy<Value = Board> {
    let squares = Just(Squares::ALL.iter().collect::<Vec<_>>()).prop_shuffle();
    (prop::array::uniform25(0..5_u8), squares).prop_map(|(mut heights, squares)| {
        squares[..4].iter().for_each(|square| heights[square.index()] %= 3);
        Board::new(heights, squares[..4].try_into().unwrap()).unwrap()
    })
}

proptest! {
    #![proptest_config(seeded_cases(300))]

    #[test]
    fn the_judge_accepts_exactly_the_generated_plays(board in boards()) {
        let builds = || Direction::ALL.map(Some).into_iter().chain([None]);
        let steps = Worker::ALL.into_iter().flat_map(|worker| Direction::ALL.map(|step| (worker, step)));
        let all = steps.flat_map(|(worker, step)| builds().map(move |build| Play { worker, step, build }));
        let accepted: Vec<Play> = all.filter(|&play| board.play(Color::White, play).is_ok()).collect();
        prop_assert_eq!(&accepted, &board.plays(Color::White).collect::<Vec<_>>());
        prop_assert_eq!(accepted.is_empty(), !board.can_play(Color::White));
        prop_assert_eq!(accepted.iter().all(|play| play.build.is_some()), board.winning_steps(Color::White).is_empty());
    }
}

const EMPTY: &str = "[[0,0,0,0,0],[0,0,0,0,0],[0,0,0,0,0],[0,0,0,0,0],[0,0,0,0,0]]";
const BOARD: &str = r#"[[[0,"blue1"],2,0,0,[0,"blue2"]],[4,[0,"white1"],0,0,0],[0,0,0,0,0],[0,0,0,0,0],[0,0,0,0,[2,"white2"]]]"#;

fn placed() -> String {
    format!(r#"["Register"]["Place","blue",{EMPTY}]"#)
}

#[track_caller]
fn assert_refused(stream: &str, cause: &str) {
    let error = hear::<Santorini>(stream).unwrap_err().0;
    assert!(error.contains(cause), "{error}");
}

#[test]
fn the_judge_says_who_where_and_why() {
    let situation = Situation::Play { color: Color::Blue, board: BOARD.parse().unwrap() };
    let explained = |step| {
        situation
            .judge(Move::Play(Play { worker: Worker::Blue1, step, build: None }))
            .unwrap_err()
            .to_string()
    };
    assert_eq!(explained(Direction::N), "blue1 cannot move N from [0,0]: that is off the board");
    assert_eq!(explained(Direction::S), "blue1 cannot move S: [1,0] has a dome");
    assert_eq!(explained(Direction::SE), "blue1 cannot move SE: white1 stands on [1,1]");
    assert_eq!(
        explained(Direction::E),
        "blue1 cannot climb from level 0 to level 2: a step goes up one level at most"
    );
    assert!(situation.judge(Move::Stuck).is_err());
}

#[test]
fn values_may_be_spread_out_run_together_and_split_anywhere() {
    let stream = "\u{feff}[\r\n \"Register\"\n]\"a]\\\"[\"[[1],\t[2]]\n\n".as_bytes();
    for piece in 1..stream.len() {
        let expected = ["[\r\n \"Register\"\n]", "\"a]\\\"[\"", "[[1],\t[2]]"].map(Vec::from);
        assert_eq!(messages::<Santorini>(stream, piece).unwrap(), expected);
    }
}

#[test]
fn what_can_be_no_message_is_refused_before_it_ends() {
    assert_refused("5", "a JSON list or string");
    assert_refused("[\"Play\", {", "only lists, strings and whole numbers");
    assert_refused("[\"Regis\n", "control character");
    assert_refused(&"[".repeat(33), "more than 32 levels deep");
    assert_eq!(hear::<Santorini>("[".repeat(32)), Ok(vec![]));
}

#[test]
fn an_impossible_board_is_named() {
    let play = |from, to| format!(r#"{}["Play",{}]"#, placed(), BOARD.replacen(from, to, 1));
    assert_refused(&play("blue2", "blue1"), "blue1 is on it twice");
    assert_refused(&play(r#"[0,"blue2"]"#, "0"), "blue2 is missing");
    assert_refused(&play("[4,", "[5,"), "[1,0] has height 5");
    assert_refused(&play(r#"[2,"white2"]"#, r#"[3,"white2"]"#), "white2 stands at height 3");
    assert_refused(&play("[0,0,0,0,0],", ""), "five rows of five cells");
    assert_refused(&placed().replacen('0', "1", 1), "no buildings");
    assert_refused(&placed().replacen('0', r#"[0,"white1"]"#, 1), "no workers, or both of white's");
}

#[test]
fn messages_come_in_the_order_of_a_game() {
    assert_refused(&format!(r#"["Play",{BOARD}]"#), "the first message must be Register");
    assert_refused(r#"["Register"]["Game Over","x"]"#, "Place must follow Register");
    assert_refused(&placed().repeat(2), "only Play and Game Over may follow Place");
    assert_refused(
        &format!(r#"{}["Game Over","x"]["Register"]"#, placed()),
        "nothing may follow Game Over",
    );
}

#[test]
fn a_player_that_dialled_plays_again_after_game_over() {
    let stream =
        format!(r#"{0}["Game Over","x"]{0}["Game Over","x"]["Place","white",{EMPTY}]"#, placed());
    let mut session = <Santorini as Wire>::Session::new(Dialler::Player, 0);
    for message in messages::<Santorini>(stream.as_bytes(), 7).unwrap() {
        session.read_question(&message).unwrap();
    }
}

#[test]
fn the_broken_string_is_no_name() {
    let read =
        |text: &str| Santorini::read_answer(&Question::Greet(()), format!("{text:?}").as_bytes());
    assert_eq!(read("Ada"), Ok(Answer::Name("Ada".to_owned())));
    assert!(read(BROKEN).is_err());
}

#[test]
fn a_forfeit_leaves_the_other_connection_in_order_for_the_next_game() {
    for forfeit_at in 0..6 {
        let mut table =
            <Santorini as turnwire_core::Refereed>::GameState::new(0, Opening::Standard);
        let mut sessions =
            [0, 1].map(|seat| <Santorini as Wire>::Session::new(Dialler::Player, seat));
        for asked in 0.. {
            let Some((seat, question)) = table.pending() else { break };
            let mut message = Vec::new();
            Santorini::write_question(&question, &mut message);
            sessions[seat].read_question(&message).unwrap();
            if asked == forfeit_at {
                table.eject()
            } else {
                _ = table.accept(&question.fallback()).unwrap()
            }
        }
        assert_eq!(sessions[1 - forfeit_at % 2].phase(), Phase::Waiting, "forfeit at {forfeit_at}");
    }
}
