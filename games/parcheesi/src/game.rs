use std::fmt;
use std::time::Duration;

use turnwire_core::{
    Answer, Dialler, Form, Game, Illegal, ProtocolError, Question, Refereed, Verdict, Wire,
};

use crate::pawn::COLOR_NAMES;
use crate::{Color, Situation, Turn, exam, game_state, session, xml};

/// Parcheesi as a [`Game`], and its XML lines as a [`Wire`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Parcheesi;

/// The news that this colour rolled a third double in a row.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct DoublesPenalty(pub Color);

impl fmt::Display for DoublesPenalty {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} rolls a third double, and its furthest pawn starts again", self.0)
    }
}

impl Game for Parcheesi {
    const NAME: &'static str = "parcheesi";
    const SEATS: &'static [&'static str] = &COLOR_NAMES;
    const MOVE_TIME: Duration = Duration::from_millis(50);

    type Greeting = Color;
    type Situation = Situation;
    type Notification = DoublesPenalty;
    type Move = Turn;

    fn judge(situation: &Situation, turn: &Turn) -> Verdict {
        let played = situation.play(turn).map_err(Illegal::new)?;
        Ok(played.leniency.map(|leniency| leniency.to_string()))
    }

    fn fallback(situation: &Situation) -> Turn {
        situation.turn_by(|_| 0)
    }
}

impl Wire for Parcheesi {
    const PORTS: &'static [u16] = &[8000; 4];
    const HAS_FORMS: bool = true;

    type Framer = xml::Framer;
    type Session = session::Session;

    fn keeps_connection(_: Dialler) -> bool {
        true
    }

    fn write_question(question: &Question<Self>, out: &mut Vec<u8>) {
        xml::write_question(question, out);
    }

    fn write_answer(_: &Question<Self>, answer: &Answer<Self>, out: &mut Vec<u8>) {
        xml::write_answer(answer, out);
    }

    fn read_answer(
        question: &Question<Self>,
        message: &[u8],
    ) -> Result<Answer<Self>, ProtocolError> {
        xml::read_answer(question, message)
    }

    fn write_refusal(cause: &str, out: &mut Vec<u8>) {
        xml::write_error(cause, out);
    }

    fn form_of(message: &[u8]) -> Option<Form> {
        xml::form_of(message)
    }

    fn compact(message: &mut Vec<u8>) {
        xml::compact(message);
    }

    fn form_trial() -> Vec<Question<Self>> {
        exam::form_trial()
    }
}

impl Refereed for Parcheesi {
    type GameState = game_state::GameState;
}
