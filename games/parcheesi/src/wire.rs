//! Parcheesi's protocol: one line of XML for each message.

use turnwire_core::{Answer, Dialler, Form, ProtocolError, Question, Wire};

use crate::session::ParcheesiSession;
use crate::{Parcheesi, checks, xml};

impl Wire for Parcheesi {
    const PORTS: &'static [u16] = &[8000; 4];
    const HAS_FORMS: bool = true;

    type Framer = xml::XmlFramer;
    type Session = ParcheesiSession;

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
        checks::form_trial()
    }
}
