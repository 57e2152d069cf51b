//! A game's questions, read back from its messages as each seat heard them.

use turnwire_core::{
    Answer, Dialler, Form, GameState, Opening, ProtocolError, Question, Session, Wire,
    message_text, unframed,
};

use crate::Exchange;

/// No protocol needs more messages than this before any other may come.
const LONGEST_PREAMBLE: usize = 3;

pub struct MessageDecoder<G: Wire>(Vec<G::Session>);

impl<G: Wire> MessageDecoder<G> {
    pub fn new() -> Self {
        Self((0..G::SEATS.len()).map(|seat| G::Session::new(Dialler::Player, seat)).collect())
    }

    /// The question of the game's next exchange, if it can be read.
    pub fn question(&mut self, exchange: &Exchange) -> Option<Question<G>> {
        let seat = G::seat(&exchange.seat).unwrap_or(0);
        match exchange.sent.as_str() {
            "" => self.0[seat].implicit_question(),
            sent => self.read_question(seat, sent.as_bytes()).ok(),
        }
    }

    /// Reads a message. If it is out of order, the messages that should have come first are
    /// assumed, since a watcher may have missed them and a student may not paste them.
    pub fn read_question(
        &mut self,
        seat: usize,
        message: &[u8],
    ) -> Result<Question<G>, ProtocolError> {
        let mut heard = self.0[seat].read_question(message);
        for count in 0..=LONGEST_PREAMBLE {
            if heard.is_ok() {
                break;
            }
            let mut session = G::Session::new(Dialler::Player, seat);
            opening_questions::<G>(seat).take(count).for_each(|question| {
                _ = session.read_question(question_text::<G>(&question, Form::Spaced).as_bytes());
            });
            heard = session.read_question(message);
            if heard.is_ok() {
                self.0[seat] = session;
            }
        }
        heard
    }
}

/// What `seat` is asked in a game of players who take no thought.
pub fn opening_questions<G: Wire>(seat: usize) -> impl Iterator<Item = Question<G>> {
    let mut table = G::GameState::new(0, Opening::Standard);
    let questions = std::iter::from_fn(move || {
        let (asked, question) = table.pending()?;
        table.accept(&question.fallback()).ok()?;
        Some((asked, question))
    });
    questions.filter(move |&(asked, _)| asked == seat).map(|(_, question)| question)
}

/// A question as the wire has it, without its frame.
pub fn question_text<G: Wire>(question: &Question<G>, form: Form) -> String {
    let mut bytes = Vec::new();
    G::write_question(question, &mut bytes);
    form.apply::<G>(&mut bytes);
    message_text(unframed::<G>(&bytes))
}

/// The same for an answer.
pub fn answer_text<G: Wire>(question: &Question<G>, answer: &Answer<G>, form: Form) -> String {
    let mut bytes = Vec::new();
    G::write_answer(question, answer, &mut bytes);
    form.apply::<G>(&mut bytes);
    message_text(unframed::<G>(&bytes))
}
