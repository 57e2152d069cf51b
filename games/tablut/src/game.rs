use std::time::Duration;

use turnwire_core::{Answer, Game, Illegal, ProtocolError, Question, Refereed, Verdict, Wire};

use crate::state::SIDE_NAMES;
use crate::{Move, Side, Situation, State, game_state, json, session};

/// Tablut as a [`Game`], and the official server's frames as a [`Wire`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Tablut;

impl Game for Tablut {
    const NAME: &'static str = "tablut";
    const SEATS: &'static [&'static str] = &SIDE_NAMES;
    const REPLY_LIMIT: Duration = Duration::from_secs(60);

    type Greeting = Side;
    type Situation = Situation;
    type Notification = State;
    type Move = Move;

    fn judge(situation: &Situation, step: &Move) -> Verdict {
        situation.position().play(*step).map(|_| None).map_err(Illegal::new)
    }

    fn fallback(situation: &Situation) -> Move {
        let position = situation.position();
        position
            .moves()
            .min_by_key(|&step| !position.after(step).1)
            .expect("a situation has a move")
    }
}

impl Wire for Tablut {
    const PORTS: &'static [u16] = &[5800, 5801];
    const TELLS_SEAT: bool = false;
    const ACKNOWLEDGES_NOTIFICATIONS: bool = false;

    type Framer = json::Framer;
    type Session = session::Session;

    fn write_question(question: &Question<Self>, out: &mut Vec<u8>) {
        State::asking(question).into_iter().for_each(|state| json::write_state(&state, out));
    }

    fn write_answer(question: &Question<Self>, answer: &Answer<Self>, out: &mut Vec<u8>) {
        match (question, answer) {
            (_, Answer::Name(name)) => json::write_name(name, out),
            (Question::Choose(situation), Answer::Move(step)) => {
                json::write_move(*step, situation.position().side, out)
            }
            _ => {}
        }
    }

    fn read_answer(
        question: &Question<Self>,
        message: &[u8],
    ) -> Result<Answer<Self>, ProtocolError> {
        match question {
            Question::Greet(_) => Ok(Answer::Name(json::read_name(message))),
            Question::Choose(_) => json::read_move(message).map(Answer::Move),
            Question::Notify(_) => {
                Err(ProtocolError::new("a client sends a move only on its own turn"))
            }
        }
    }
}

impl Refereed for Tablut {
    type GameState = game_state::GameState;
}
