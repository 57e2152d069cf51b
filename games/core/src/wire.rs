//! How a game's questions and answers look as bytes.

use std::fmt::Display;
use std::ops::Range;

use crate::{Answer, Form, Game, Question, Refereed};

/// More than any real message has.
const MAX_STORED_MESSAGE_BYTES: usize = 8 * 1024;
/// An explanation may quote its input, which may be long.
const MAX_ERROR_CHARACTERS: usize = 300;

/// A game's legacy protocol: how its questions and answers look as bytes, and in what order.
pub trait Wire: Refereed {
    /// The course's port for each seat.
    const PORTS: &'static [u16];
    /// Whether a message tells a player its seat. If none does, the port that it dials decides.
    const TELLS_SEAT: bool = true;
    /// Whether [`Question::Notify`] gets a reply on the wire.
    const ACKNOWLEDGES_NOTIFICATIONS: bool = true;
    /// Whether its messages have both [`Form`]s. They are written spaced.
    const HAS_FORMS: bool = false;
    /// The course's file that tells a program its administrator's address.
    const ADDRESS_FILE: Option<&'static str> = None;

    /// Finds where each message ends.
    type Framer: Framer;
    /// Reads the administrator's messages, and checks their order.
    type Session: Session<Self>;

    /// Whether one connection carries game after game.
    fn keeps_connection(_dialler: Dialler) -> bool {
        false
    }

    /// Appends `question` as the administrator sends it. An implicit question appends nothing.
    fn write_question(question: &Question<Self>, out: &mut Vec<u8>);

    /// Appends the `answer` to `question` as the player sends it.
    fn write_answer(question: &Question<Self>, answer: &Answer<Self>, out: &mut Vec<u8>);

    /// Reads the message that a player sent in reply to `question`.
    fn read_answer(
        question: &Question<Self>,
        message: &[u8],
    ) -> Result<Answer<Self>, ProtocolError>;

    /// Appends what a player says before it hangs up on bad input, if the protocol has a form.
    fn write_refusal(_cause: &str, _out: &mut Vec<u8>) {}

    /// The form of a message. `None` if it holds no value whose spacing would show it.
    fn form_of(_message: &[u8]) -> Option<Form> {
        None
    }

    /// Takes the spaces from between the tokens of a message that we wrote.
    fn compact(_message: &mut Vec<u8>) {}

    /// A short conversation that a player gets right only in a form that it can read.
    fn form_trial() -> Vec<Question<Self>> {
        Vec::new()
    }
}

impl Form {
    /// Puts a message that `G` has just written into this form.
    pub fn apply<G: Wire>(self, message: &mut Vec<u8>) {
        if self == Self::Compact {
            G::compact(message);
        }
    }
}

/// Which end opened a connection.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dialler {
    /// The administrator dialled a player that listens.
    Administrator,
    /// The player dialled an administrator that listens.
    Player,
}

/// Cuts a stream of bytes into messages, looking at each byte once however the stream is split.
pub trait Framer: Default + Send {
    /// Looks for a message at the start of `buffer`, which may only grow between calls.
    /// After any result but [`Scan::Partial`], the caller starts again with a new framer.
    fn scan(&mut self, buffer: &[u8]) -> Result<Scan, ProtocolError>;
}

/// What a [`Framer`] found.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Scan {
    /// More bytes are needed. The message will be at least this long.
    Partial(usize),
    /// This many bytes are no part of any message.
    Skip(usize),
    /// A whole message. What comes before it is no longer needed.
    Message(Range<usize>),
}

/// The first message in `bytes` without its frame, or all of them if they hold none.
pub fn unframed<G: Wire>(bytes: &[u8]) -> &[u8] {
    match G::Framer::default().scan(bytes) {
        Ok(Scan::Message(range)) => &bytes[range],
        _ => bytes,
    }
}

/// A message as text to store and show. One that is absurdly long is cut.
pub fn message_text(message: &[u8]) -> String {
    let length = message.len().min(MAX_STORED_MESSAGE_BYTES);
    String::from_utf8_lossy(&message[..length]).into_owned()
}

/// The player's side of one connection.
pub trait Session<G: Game>: Send {
    /// A new connection. `seat` counts only where no message tells it.
    fn new(dialler: Dialler, seat: usize) -> Self;

    /// The question that no message asks, and that a player answers as soon as it has connected.
    fn implicit_question(&self) -> Option<Question<G>> {
        None
    }

    /// Reads the administrator's next message, and checks that it may come now.
    fn read_question(&mut self, message: &[u8]) -> Result<Question<G>, ProtocolError>;

    /// Records the move that the player made.
    fn record_move(&mut self, _situation: &G::Situation, _chosen: &G::Move) {}

    /// Whether a game is running.
    fn phase(&self) -> Phase;

    /// What is wrong, if anything, with the administrator hanging up now.
    fn check_disconnect(&self) -> Result<(), ProtocolError> {
        Ok(())
    }
}

/// Where a [`Session`] stands between the start and the end of a game.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Phase {
    /// No game is running, and the player waits for a message.
    Waiting,
    /// A game is running.
    Playing,
    /// The game is over, and the player hangs up.
    Closed,
}

/// A message that is malformed, impossible or out of order: what was found, and where.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct ProtocolError(pub String);

impl ProtocolError {
    /// Wraps an explanation, keeping any input that it quotes short and on one line.
    pub fn new(cause: impl Display) -> Self {
        let shortened: String = cause.to_string().chars().take(MAX_ERROR_CHARACTERS).collect();
        Self(crate::printable(&shortened))
    }
}
