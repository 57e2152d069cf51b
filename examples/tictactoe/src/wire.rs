//! JSON lines. `"name"` is answered with a string, and a board such as `[4,0]` with a square.

use serde_json::{from_slice, json};
use turnwire_core::{
    Answer, Checkable, Dialler, LineFramer, Phase, ProtocolError, Question, ReplayAudit, Script,
    Session, Wire,
};

use crate::{Board, TicTacToe};

impl Wire for TicTacToe {
    const PORTS: &'static [u16] = &[8003; 2];

    type Framer = LineFramer;
    type Session = PlayerSession;

    fn write_question(question: &Question<Self>, out: &mut Vec<u8>) {
        match question {
            Question::Choose(board) => out.extend(format!("{:?}\n", board.0).bytes()),
            _ => out.extend(b"\"name\"\n"),
        }
    }

    fn write_answer(_: &Question<Self>, answer: &Answer<Self>, out: &mut Vec<u8>) {
        match answer {
            Answer::Name(name) => out.extend(format!("{}\n", json!(name)).bytes()),
            square => out.extend(format!("{square}\n").bytes()),
        }
    }

    fn read_answer(question: &Question<Self>, line: &[u8]) -> Result<Answer<Self>, ProtocolError> {
        match question {
            Question::Choose(_) => from_slice(line).map(Answer::Move).map_err(ProtocolError::new),
            _ => from_slice(line).map(Answer::Name).map_err(ProtocolError::new),
        }
    }
}

/// The player's end. Each board holds the whole game, so only the phase is remembered.
pub struct PlayerSession {
    phase: Phase,
}

impl Session<TicTacToe> for PlayerSession {
    fn new(_: Dialler, _: usize) -> Self {
        Self { phase: Phase::Waiting }
    }

    fn read_question(&mut self, line: &[u8]) -> Result<Question<TicTacToe>, ProtocolError> {
        if line == br#""name""# {
            self.phase = Phase::Playing;
            return Ok(Question::Greet(()));
        }
        let board = Board::new(&from_slice::<Vec<u32>>(line).map_err(ProtocolError::new)?);
        board.map(Question::Choose).ok_or_else(|| ProtocolError::new("no game goes on from there"))
    }

    fn phase(&self) -> Phase {
        self.phase
    }
}

impl Checkable for TicTacToe {
    const ILLEGAL_MOVE_KINDS: &'static [&'static str] = &["marking a square twice"];

    type Audit = ReplayAudit<Self>;

    fn scripts() -> Vec<Script<Self>> {
        let questions =
            vec![Question::Greet(()), Question::Choose(Board(vec![0, 1, 2, 4, 3, 5, 7, 6]))];
        vec![Script { name: "one square is free", seat: 0, questions, shown_by: None }]
    }

    fn illegal_moves(board: &Board) -> Vec<(&'static str, u32)> {
        board.0.iter().map(|&square| (Self::ILLEGAL_MOVE_KINDS[0], square)).collect()
    }
}
