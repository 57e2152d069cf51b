//! The protocol's XML. We write it with or without spaces, and read every form that programs send.

mod cursor;
mod form;
mod frame;
mod read;
mod write;

pub(crate) use form::{compact, form_of};
pub use frame::XmlFramer;
pub(crate) use read::{Request, read_answer, read_request};
pub(crate) use write::{write_answer, write_error, write_question};
