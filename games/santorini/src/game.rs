use std::fmt;

use turnwire_core::{
    Answer, Dialler, Game, Illegal, ProtocolError, Question, Refereed, Verdict, Wire, excerpt,
};

use crate::worker::COLOR_NAMES;
use crate::{Move, Situation, game_state, json, session};

/// Santorini as a [`Game`], and its JSON values as a [`Wire`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Santorini;

/// The news that the game has ended.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct GameOver {
    /// The name under which the winner registered.
    pub winner: String,
}

impl fmt::Display for GameOver {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "the game is over, and {} has won", excerpt(&self.winner))
    }
}

impl Game for Santorini {
    const NAME: &'static str = "santorini";
    const SEATS: &'static [&'static str] = &COLOR_NAMES;

    type Greeting = ();
    type Situation = Situation;
    type Notification = GameOver;
    type Move = Move;

    fn judge(situation: &Situation, chosen: &Move) -> Verdict {
        situation.judge(*chosen).map(|()| None).map_err(Illegal::new)
    }

    fn fallback(situation: &Situation) -> Move {
        situation.first_move()
    }
}

impl Wire for Santorini {
    const PORTS: &'static [u16] = &[8001; 2];
    const ADDRESS_FILE: Option<&'static str> = Some("santorini.config");

    type Framer = json::Framer;
    type Session = session::Session;

    fn keeps_connection(dialler: Dialler) -> bool {
        dialler == Dialler::Player
    }

    fn write_question(question: &Question<Self>, out: &mut Vec<u8>) {
        json::write_question(question, out);
    }

    fn write_answer(_: &Question<Self>, answer: &Answer<Self>, out: &mut Vec<u8>) {
        json::write_answer(answer, out);
    }

    fn read_answer(
        question: &Question<Self>,
        message: &[u8],
    ) -> Result<Answer<Self>, ProtocolError> {
        json::read_answer(question, message)
    }

    /// The spec allows one string, so the cause can go only to the log.
    fn write_refusal(_: &str, out: &mut Vec<u8>) {
        json::write_answer(&Answer::Name(json::BROKEN.to_owned()), out);
    }
}

impl Refereed for Santorini {
    type GameState = game_state::GameState;
}
