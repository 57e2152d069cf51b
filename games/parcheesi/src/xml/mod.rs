//! The spec's XML. We print it with or without its spaces, and read all that real programs send.

mod cursor;
mod form;
mod frame;
mod read;
mod write;

pub(crate) use form::{compact, form_of};
pub use frame::Framer;
pub(crate) use read::{Request, read_answer, read_request};
pub(crate) use write::{write_answer, write_error, write_question};
