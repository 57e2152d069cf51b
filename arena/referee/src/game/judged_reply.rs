//! A player's reply together with our verdict on it, and how the two are recorded.

use std::time::Duration;

use turnwire_core::{
    Answer, Fault, Question, Verdict, Wire, answer_text, message_text, question_text,
};
use turnwire_proto::Rpc;

use crate::program::Process;
use crate::{Exchange, SeatedPlayer};

/// What came of one question.
pub(crate) struct JudgedReply<G: Wire> {
    /// The player's answer, legal or not. `None` if no readable answer came.
    pub answer: Option<Answer<G>>,
    /// The reply is accepted, perhaps with a warning, or it is a fault.
    pub verdict: Result<Option<String>, Fault>,
}

impl<G: Wire + Rpc> JudgedReply<G> {
    /// Has `judge` rule on the answer, if `reply` holds one.
    pub fn new(reply: Result<Answer<G>, Fault>, judge: impl FnOnce(&Answer<G>) -> Verdict) -> Self {
        match reply {
            Ok(answer) => {
                let verdict = judge(&answer).map_err(|illegal| Fault::Illegal(illegal.0));
                Self { answer: Some(answer), verdict }
            }
            Err(fault) => Self { answer: None, verdict: Err(fault) },
        }
    }

    /// The record of this reply to `question`, by the player in `seat`.
    pub fn to_exchange(
        &self,
        player: &mut SeatedPlayer<'_, G>,
        seat: usize,
        question: &Question<G>,
        took: Duration,
    ) -> Exchange {
        let micros = took.as_micros() as u64;
        let form = player.form;

        let mut move_as_read = None;
        let received = if let Some(proxy) = player.proxy() {
            let text = message_text(proxy.received());
            if let Some(answer @ Answer::Move(_)) = &self.answer
                && text.as_bytes() != proxy.received()
            {
                move_as_read = Some(answer_text(question, answer, form));
            }
            text
        } else if let Some(answer) = &self.answer {
            // This player has no wire, so its answer is written as it would have been sent.
            answer_text(question, answer, form)
        } else {
            String::new()
        };

        // A program's output may explain why no answer came.
        let output = match self.answer {
            Some(_) => None,
            None => player.process().and_then(Process::last_lines),
        };

        Exchange {
            seat: G::SEATS[seat].to_owned(),
            sent: question_text(question, form),
            received,
            micros,
            answer: self.answer.as_ref().map(Answer::to_string),
            warning: self.verdict.clone().unwrap_or(None),
            fault: self.verdict.as_ref().err().map(Fault::to_string),
            output,
            move_as_read,
            comment: player.take_comment(),
        }
    }
}
