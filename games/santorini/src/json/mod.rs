//! Reads and writes the spec's JSON messages.
//!
//! We send each value compactly, with a newline after it. We never wait for a newline when reading.

mod framer;
mod message;
mod read;
mod write;

pub(crate) use framer::JsonFramer;
pub use message::REFUSAL;
pub(crate) use message::Request;
pub(crate) use read::{read_answer, read_request};
pub(crate) use write::{write_answer, write_question, write_refusal};
