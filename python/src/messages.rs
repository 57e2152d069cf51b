//! Converts between positions and the messages of the legacy protocols.

use turnwire_core::{
    Answer, BYTE_ORDER_MARK, Dialler, Form, InvalidPosition, Question, Session, message_text,
    unframed,
};

use crate::rules::Stepwise;

/// The message by which an administrator asks `question`, without its frame.
pub fn write_message<G: Stepwise>(question: &Question<G>) -> String {
    let mut bytes = Vec::new();
    G::write_question(question, &mut bytes);
    Form::Spaced.apply::<G>(&mut bytes);
    message_text(unframed::<G>(&bytes))
}

/// The position in which `message` asks for a move. If it does not say of whom, `seat` must.
pub fn read_message<G: Stepwise>(
    message: &[u8],
    seat: Option<usize>,
    seed: u64,
) -> Result<G::Position, InvalidPosition> {
    let message = unframed::<G>(message.strip_prefix(BYTE_ORDER_MARK).unwrap_or(message));
    let seats = seat.map_or(0..G::SEATS.len(), |seat| seat..seat + 1);
    let mut situations = Vec::new();
    for seat in seats {
        if let Question::Choose(situation) = read_as_seat::<G>(message, seat)? {
            situations.push(situation);
        }
    }

    situations.dedup();
    match &situations[..] {
        [situation] => G::position_of(situation, seed).ok_or_else(InvalidPosition::game_over),
        [] if seat.is_some() => Err(InvalidPosition::new("it asks that player for no move")),
        [] => Err(InvalidPosition::new("the message asks for no move")),
        _ => Err(InvalidPosition::new("the message does not say who moves, so name the player")),
    }
}

/// A session refuses a message that is out of order, so it first gets as many as must come before.
fn read_as_seat<G: Stepwise>(message: &[u8], seat: usize) -> Result<Question<G>, InvalidPosition> {
    let mut session = G::Session::new(Dialler::Player, seat);
    let mut result = session.read_question(message);
    for earlier in G::preamble(seat) {
        if result.is_err() {
            _ = session.read_question(write_message(&earlier).as_bytes());
            result = session.read_question(message);
        }
    }
    result.map_err(InvalidPosition::new)
}

/// Reads the exchanges of one stored game, in order. So each position gets its history.
pub struct GameReader<G: Stepwise> {
    sessions: Vec<G::Session>,
}

impl<G: Stepwise> GameReader<G> {
    pub fn new() -> Self {
        let session = |seat| G::Session::new(Dialler::Player, seat);
        Self { sessions: (0..G::SEATS.len()).map(session).collect() }
    }

    /// The position and the move, if this exchange asked for a move and got a legal one.
    pub fn read(&mut self, seat: &str, sent: &str, reply: &str) -> Option<(G::Position, G::Move)> {
        let question = self.sessions[G::seat(seat)?].read_question(sent.as_bytes()).ok()?;
        let answer = G::read_answer(&question, reply.as_bytes()).ok()?;
        question.judge(&answer).ok()?;
        let (Question::Choose(situation), Answer::Move(chosen)) = (question, answer) else {
            return None;
        };
        Some((G::position_of(&situation, 0)?, chosen))
    }
}
