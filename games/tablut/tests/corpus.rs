//! Our rules and frames against the official server's.

use std::collections::BTreeSet;

use serde_json::{Value, json};
use turnwire_core::testing::records;
use turnwire_core::{
    Answer, Dialler, Game, GameState, Opening, Outcome, Question, Session, Wire, corpus_test,
};
use turnwire_tablut::{History, Move, Position, Side, State, Tablut, bits};

fn position(record: &Value) -> Position {
    let side = Side::ALL[usize::from(record["turn"] == "BLACK")];
    Position { board: record["board"].as_str().unwrap().parse().unwrap(), side }
}

fn step(value: &Value) -> Move {
    Move {
        from: value[0].as_str().unwrap().parse().unwrap(),
        to: value[1].as_str().unwrap().parse().unwrap(),
    }
}

fn assert_taken(before: &Position, after: &State, expected: &Value) {
    let victim = before.side.opponent();
    let taken = bits::squares(before.board.soldiers(victim) & !after.board.soldiers(victim));
    let expected =
        expected.as_array().unwrap().iter().map(|square| square.as_str().unwrap().parse().unwrap());
    assert_eq!(taken.collect::<BTreeSet<_>>(), expected.collect(), "{before:?}");
}

fn check_moves(record: &Value) {
    let (position, expected) = (position(record), record["moves"].as_array().unwrap());
    assert_eq!(
        position.moves().collect::<BTreeSet<_>>(),
        expected.iter().map(step).collect(),
        "{position:?}"
    );
    assert_eq!(position.count_moves() as usize, expected.len());
    for entry in expected {
        let state = position.play(step(entry)).unwrap();
        assert_taken(&position, &state, &entry[2]);
        assert_eq!(json!(state.turn), entry[3], "{entry} in {position:?}");
    }
    if let Some(refused) = record.get("refused") {
        assert!(position.play(step(refused)).is_err(), "{refused} in {position:?}");
    }
}

fn check_game(record: &Value) {
    let cache = record["cache"].as_u64();
    let mut history =
        cache.map_or_else(History::default, |cache| History::with_cache(cache as usize));
    let mut state = State::from(Position::OPENING);
    let moves = record["moves"].as_array().unwrap();
    for entry in moves {
        let position = state.position().expect("the game goes on");
        state = history.record(position.play(step(entry)).unwrap());
        assert_taken(&position, &state, &entry[2]);
    }
    assert_eq!(record["final_board"], format!("{:?}", state.board));
    assert_eq!(record["final_turn"], json!(state.turn));

    if cache.is_none() {
        let mut table = <Tablut as turnwire_core::Refereed>::GameState::new(0, Opening::Standard);
        let mut moves = moves.iter();
        while let Some((_, question)) = table.pending() {
            table.accept(&question.answer_with("x", |_| step(moves.next().unwrap()))).unwrap();
        }
        let result = match table.outcome().unwrap() {
            Outcome::Won(seat) => ["WHITEWIN", "BLACKWIN"][seat],
            Outcome::Drawn => "DRAW",
        };
        assert_eq!((record["result"].as_str(), moves.next()), (Some(result), None));
    }
}

corpus_test!(moves, "tablut", "moves.jsonl", check_moves);
corpus_test!(games, "tablut", "games.jsonl", check_game);

#[test]
fn perft() {
    for record in records("tests/data/perft.json") {
        for (depth, count) in (1..).zip(record["counts"].as_array().unwrap()) {
            assert_eq!(*count, position(&record).perft(depth), "depth {depth} of {record}");
        }
    }
}

#[test]
fn our_frames_match_the_official_transcript_at_both_ends() {
    let mut transcript = records("tests/data/transcript.jsonl");
    transcript.retain(|frame| frame["body"].is_string());
    let frames = |role: &'static str, to: &'static str| {
        transcript.iter().filter(move |frame| frame["role"] == role && frame["to"] == to).map(
            |frame| {
                let length = frame["length"].as_u64().unwrap() as u32;
                [&length.to_be_bytes(), frame["body"].as_str().unwrap().as_bytes()].concat()
            },
        )
    };
    let [mut to_client, mut to_server] =
        ["client", "server"].map(|to| ["white", "black"].map(|role| frames(role, to)));
    let mut table = <Tablut as turnwire_core::Refereed>::GameState::new(0, Opening::Standard);
    let mut clients = [0, 1].map(|seat| <Tablut as Wire>::Session::new(Dialler::Player, seat));
    while let Some((seat, question)) = table.pending() {
        let (mut sent, mut reply) = (Vec::new(), Vec::new());
        if !matches!(question, Question::Greet(_)) {
            Tablut::write_question(&question, &mut sent);
            assert_eq!(Some(&sent), to_client[seat].next().as_ref());
            assert_eq!(clients[seat].read_question(&sent[4..]).as_ref(), Ok(&question));
        }
        let official = if matches!(question, Question::Notify(_)) {
            Vec::new()
        } else {
            to_server[seat].next().unwrap()
        };
        let answer = official
            .get(4..)
            .map_or(Answer::Acknowledged, |body| Tablut::read_answer(&question, body).unwrap());
        Tablut::write_answer(&question, &answer, &mut reply);
        assert_eq!(reply, official);
        table.accept(&answer).unwrap();
    }
    assert_eq!(to_client.into_iter().chain(to_server).flatten().count(), 0);
}
