//! Parcheesi's implementation of [`Checkable`].

use turnwire_core::{Answer, Checkable, Question, Script};

use super::{illegal_turns, scripts};
use crate::audit::ParcheesiAudit;
use crate::{Color, Parcheesi, Situation, Turn, xml};

impl Checkable for Parcheesi {
    const ILLEGAL_MOVE_KINDS: &'static [&'static str] = illegal_turns::KINDS;

    type Audit = ParcheesiAudit;

    fn scripts() -> Vec<Script<Self>> {
        scripts::all()
    }

    fn tests_a_rule(script: &Script<Self>) -> bool {
        scripts::tests_a_rule(script)
    }

    fn history_probe(seat: usize) -> Option<Script<Self>> {
        Some(scripts::out_of_sequence(Color::ALL[seat]))
    }

    fn format_warning(question: &Question<Self>, reply: &[u8], after: &[u8]) -> Option<String> {
        let answer = xml::read_answer(question, reply).ok()?;
        if !after.contains(&b'\n') {
            return Some("the reply does not end with a newline".to_owned());
        }
        if let Answer::Name(name) = &answer
            && (name.is_empty() || reply.contains(&b'&'))
        {
            let warning =
                "the course's server wants a name that is not empty, and has no & or entity";
            return Some(warning.to_owned());
        }

        let mut spec_form = Vec::new();
        xml::write_answer(&answer, &mut spec_form);
        if without_whitespace(reply) == without_whitespace(&spec_form) {
            return None;
        }
        Some(format!("the spec's form is {}", String::from_utf8_lossy(&spec_form).trim_end()))
    }

    fn illegal_moves(situation: &Situation) -> Vec<(&'static str, Turn)> {
        illegal_turns::find(situation)
    }
}

fn without_whitespace(text: &[u8]) -> Vec<u8> {
    text.iter().copied().filter(|byte| !byte.is_ascii_whitespace()).collect()
}
