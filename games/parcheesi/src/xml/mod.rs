//! The spec's XML. We print its exact form, and read all the forms that real programs send.

mod cursor;
mod frame;
mod read;
mod write;

pub use frame::Framer;
pub(crate) use read::{Request, read_answer, read_request};
pub(crate) use write::{write_answer, write_error, write_question};
