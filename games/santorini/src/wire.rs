//! Santorini's legacy protocol: its ports, and what reads and writes its messages.

use turnwire_core::{Answer, Dialler, ProtocolError, Question, Wire};

use crate::{Santorini, json, session};

impl Wire for Santorini {
    const PORTS: &'static [u16] = &[8001; 2];
    const ADDRESS_FILE: Option<&'static str> = Some("santorini.config");

    type Framer = json::JsonFramer;
    type Session = session::SantoriniSession;

    fn keeps_connection(dialler: Dialler) -> bool {
        session::allows_another_game(dialler)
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

    /// The spec allows only one fixed string, so the cause is not sent.
    fn write_refusal(_cause: &str, out: &mut Vec<u8>) {
        json::write_refusal(out);
    }
}
