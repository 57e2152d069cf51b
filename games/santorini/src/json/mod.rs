//! The spec's JSON values. We send each compactly with a newline, and never wait for one.

mod frame;
mod read;
mod write;

pub use frame::Framer;
pub(crate) use read::{Request, read_answer, read_request};
pub(crate) use write::{write_answer, write_question};

/// What the spec has a player say to anything malformed or out of order.
pub const BROKEN: &str = "Santorini is broken! Too many tourists in such a small place...";

/// Reads a board in play as the wire has it: five rows of five cells.
impl std::str::FromStr for crate::Board {
    type Err = turnwire_core::ProtocolError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        read::board(&read::parse(text.as_bytes())?)
    }
}
