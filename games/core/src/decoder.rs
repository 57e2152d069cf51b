//! Converts between questions and the message text that a game's record keeps.

use crate::{
    Answer, Dialler, Form, GameState, Opening, ProtocolError, Question, Session, Wire,
    message_text, unframed,
};

/// In every protocol, any kind of message may come after at most this many others.
const MAX_PRECEDING_MESSAGES: usize = 3;

/// Parses the stored messages of one game again, in order, as each seat received them.
pub struct MessageDecoder<G: Wire> {
    /// One for each seat.
    sessions: Vec<G::Session>,
}

impl<G: Wire> Default for MessageDecoder<G> {
    fn default() -> Self {
        Self::new()
    }
}

impl<G: Wire> MessageDecoder<G> {
    /// A decoder at the start of a game.
    pub fn new() -> Self {
        let sessions = (0..G::SEATS.len()).map(|seat| G::Session::new(Dialler::Player, seat));
        Self { sessions: sessions.collect() }
    }

    /// The game's next question, which was `sent` to the seat with this name, if it can be read.
    pub fn question(&mut self, seat: &str, sent: &str) -> Option<Question<G>> {
        let seat = G::seat(seat).unwrap_or(0);
        if sent.is_empty() {
            self.sessions[seat].implicit_question()
        } else {
            self.read_question(seat, sent.as_bytes()).ok()
        }
    }

    /// Reads a message to `seat`. If it is out of order, the messages that should have come first
    /// are assumed, since a watcher may have missed them and a student may not paste them.
    pub fn read_question(
        &mut self,
        seat: usize,
        message: &[u8],
    ) -> Result<Question<G>, ProtocolError> {
        let mut last_error = match self.sessions[seat].read_question(message) {
            Ok(question) => return Ok(question),
            Err(error) => error,
        };

        for assumed_messages in 0..=MAX_PRECEDING_MESSAGES {
            let mut session = session_after::<G>(assumed_messages, seat);
            match session.read_question(message) {
                Ok(question) => {
                    self.sessions[seat] = session;
                    return Ok(question);
                }
                Err(error) => last_error = error,
            }
        }
        Err(last_error)
    }
}

/// A new session for `seat` that has read the first `message_count` messages of an example game.
fn session_after<G: Wire>(message_count: usize, seat: usize) -> G::Session {
    let mut session = G::Session::new(Dialler::Player, seat);
    for question in opening_questions::<G>(seat).take(message_count) {
        let message = question_text::<G>(&question, Form::Spaced);
        _ = session.read_question(message.as_bytes());
    }
    session
}

/// What `seat` is asked in an example game, in which every player gives the fallback answer.
pub fn opening_questions<G: Wire>(seat: usize) -> impl Iterator<Item = Question<G>> {
    let mut state = G::GameState::new(0, Opening::Standard);
    std::iter::from_fn(move || {
        loop {
            let (asked_seat, question) = state.pending()?;
            state.accept(&question.fallback()).ok()?;
            if asked_seat == seat {
                return Some(question);
            }
        }
    })
}

/// A question as it is sent on the wire, without its frame.
pub fn question_text<G: Wire>(question: &Question<G>, form: Form) -> String {
    let mut bytes = Vec::new();
    G::write_question(question, &mut bytes);
    form.apply::<G>(&mut bytes);
    message_text(unframed::<G>(&bytes))
}

/// The `answer` to `question` as it is sent on the wire, without its frame.
pub fn answer_text<G: Wire>(question: &Question<G>, answer: &Answer<G>, form: Form) -> String {
    let mut bytes = Vec::new();
    G::write_answer(question, answer, &mut bytes);
    form.apply::<G>(&mut bytes);
    message_text(unframed::<G>(&bytes))
}
