//! The official server's protocol: its ports, and what reads and writes its messages.

use turnwire_core::{Answer, ProtocolError, Question, Wire};

use crate::session::TablutSession;
use crate::{State, Tablut, json};

impl Wire for Tablut {
    const PORTS: &'static [u16] = &[5800, 5801];
    const TELLS_SEAT: bool = false;
    const ACKNOWLEDGES_NOTIFICATIONS: bool = false;

    type Framer = json::LengthFramer;
    type Session = TablutSession;

    fn write_question(question: &Question<Self>, out: &mut Vec<u8>) {
        if let Some(state) = State::of_question(question) {
            json::write_state(&state, out);
        }
    }

    fn write_answer(question: &Question<Self>, answer: &Answer<Self>, out: &mut Vec<u8>) {
        match (question, answer) {
            (_, Answer::Name(name)) => json::write_name(name, out),
            (Question::Choose(situation), Answer::Move(chosen)) => {
                json::write_move(*chosen, situation.position().side, out);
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

impl State {
    /// The state that the server sends to ask `question`. It sends nothing to ask for a name.
    #[doc(hidden)]
    pub fn of_question(question: &Question<Tablut>) -> Option<Self> {
        match question {
            Question::Greet(_) => None,
            Question::Choose(situation) => Some(Self::from(*situation.position())),
            Question::Notify(state) => Some(*state),
        }
    }
}
