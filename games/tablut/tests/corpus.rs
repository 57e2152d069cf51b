//! Compares our rules and frames with what the official server was recorded doing.

use std::collections::{BTreeSet, VecDeque};

use serde_json::{Value, json};
use turnwire_core::testing::records;
use turnwire_core::{
    Answer, Dialler, GameState, Opening, Outcome, Question, Refereed, Session, Wire, corpus_test,
};
use turnwire_tablut::{History, Move, Position, Side, Square, State, Tablut, bits};

type TablutSession = <Tablut as Wire>::Session;
type TablutState = <Tablut as Refereed>::GameState;

/// The size in bytes of the count that begins a frame.
const HEADER_SIZE: usize = 4;

// A recorded move is a list. These are the indices of its elements.
const FROM: usize = 0;
const TO: usize = 1;
const CAPTURED_SQUARES: usize = 2;
const NEXT_TURN: usize = 3;

fn read_position(record: &Value) -> Position {
    let board = record["board"].as_str().unwrap().parse().unwrap();
    let side = if record["turn"] == "BLACK" { Side::Black } else { Side::White };
    Position { board, side }
}

fn read_square(name: &Value) -> Square {
    name.as_str().unwrap().parse().unwrap()
}

fn read_move(recorded: &Value) -> Move {
    Move { from: read_square(&recorded[FROM]), to: read_square(&recorded[TO]) }
}

/// Asserts that the soldiers lost from `before` to `after` are those of the `recorded` move.
fn assert_captures(before: &Position, after: &State, recorded: &Value) {
    let opponent = before.side.opponent();
    let captured = before.board.soldiers(opponent) & !after.board.soldiers(opponent);
    let captured: BTreeSet<Square> = bits::squares(captured).collect();

    let expected = recorded[CAPTURED_SQUARES].as_array().unwrap();
    assert_eq!(captured, expected.iter().map(read_square).collect(), "{before:?}");
}

/// A record lists every legal move of a position, and may give one that the server refused.
fn check_moves(record: &Value) {
    let position = read_position(record);
    let recorded_moves = record["moves"].as_array().unwrap();

    let generated: BTreeSet<Move> = position.moves().collect();
    assert_eq!(generated, recorded_moves.iter().map(read_move).collect(), "{position:?}");
    assert_eq!(position.count_moves() as usize, recorded_moves.len());

    for recorded in recorded_moves {
        let state = position.play(read_move(recorded)).unwrap();
        assert_captures(&position, &state, recorded);
        assert_eq!(json!(state.turn), recorded[NEXT_TURN], "{recorded} in {position:?}");
    }
    if let Some(refused) = record.get("refused") {
        assert!(position.play(read_move(refused)).is_err(), "{refused} in {position:?}");
    }
}

fn check_game(record: &Value) {
    match record["cache"].as_u64() {
        Some(cache) => replay_with_rules(record, History::with_cache(cache as usize)),
        None => {
            replay_with_rules(record, History::default());
            // Our referee has no limit on its history, so it can replay only these games.
            replay_with_referee(record);
        }
    }
}

fn replay_with_rules(record: &Value, mut history: History) {
    let mut state = State::from(Position::OPENING);
    for recorded in record["moves"].as_array().unwrap() {
        let position = state.position().expect("the game goes on");
        state = history.record(position.play(read_move(recorded)).unwrap());
        assert_captures(&position, &state, recorded);
    }
    assert_eq!(record["final_board"], format!("{:?}", state.board));
    assert_eq!(record["final_turn"], json!(state.turn));
}

fn replay_with_referee(record: &Value) {
    let mut referee = TablutState::new(0, Opening::Standard);
    let mut moves = record["moves"].as_array().unwrap().iter().map(read_move);
    while let Some((_, question)) = referee.pending() {
        let answer = question.answer_with("x", |_| moves.next().unwrap());
        referee.accept(&answer).unwrap();
    }

    let result = match referee.outcome().unwrap() {
        Outcome::Won(seat) => match Side::ALL[seat] {
            Side::White => "WHITEWIN",
            Side::Black => "BLACKWIN",
        },
        Outcome::Drawn => "DRAW",
    };
    assert_eq!(record["result"], result);
    assert_eq!(moves.next(), None);
}

corpus_test!(moves, "tablut", "moves.jsonl", check_moves);
corpus_test!(games, "tablut", "games.jsonl", check_game);

#[test]
fn perft_matches_the_recorded_counts() {
    for record in records("tests/data/perft.json") {
        let position = read_position(&record);
        for (depth, count) in (1..).zip(record["counts"].as_array().unwrap()) {
            assert_eq!(*count, position.perft(depth), "depth {depth} of {record}");
        }
    }
}

/// The frames on one side's connection that went to `receiver`, which is `client` or `server`.
fn recorded_frames(side: Side, receiver: &str) -> VecDeque<Vec<u8>> {
    let mut frames = VecDeque::new();
    for record in records("tests/data/transcript.jsonl") {
        let Some(body) = record["body"].as_str() else { continue };
        if record["role"] == side.to_string() && record["to"] == receiver {
            let length = record["length"].as_u64().unwrap() as u32;
            frames.push_back([&length.to_be_bytes(), body.as_bytes()].concat());
        }
    }
    frames
}

#[test]
fn our_frames_match_the_official_transcript_at_both_ends() {
    let mut to_client = Side::ALL.map(|side| recorded_frames(side, "client"));
    let mut to_server = Side::ALL.map(|side| recorded_frames(side, "server"));
    let mut referee = TablutState::new(0, Opening::Standard);
    let mut clients = [0, 1].map(|seat| TablutSession::new(Dialler::Player, seat));

    while let Some((seat, question)) = referee.pending() {
        // The server sends nothing to ask for a name.
        if !matches!(question, Question::Greet(_)) {
            let mut sent = Vec::new();
            Tablut::write_question(&question, &mut sent);
            assert_eq!(Some(&sent), to_client[seat].pop_front().as_ref());
            assert_eq!(clients[seat].read_question(&sent[HEADER_SIZE..]).as_ref(), Ok(&question));
        }

        // A client sends nothing to acknowledge a state.
        let mut official_reply = Vec::new();
        let mut answer = Answer::Acknowledged;
        if !matches!(question, Question::Notify(_)) {
            official_reply = to_server[seat].pop_front().unwrap();
            answer = Tablut::read_answer(&question, &official_reply[HEADER_SIZE..]).unwrap();
        }

        let mut our_reply = Vec::new();
        Tablut::write_answer(&question, &answer, &mut our_reply);
        assert_eq!(our_reply, official_reply);
        referee.accept(&answer).unwrap();
    }

    assert!(to_client.iter().all(VecDeque::is_empty));
    assert!(to_server.iter().all(VecDeque::is_empty));
}
