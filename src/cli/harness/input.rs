//! Reads the harness's input, which may be any JSON, or not JSON at all.

use std::fmt::Display;
use std::io;

use encoding_rs_io::DecodeReaderBytes;
use serde_json::Value;
use tokio::io::DuplexStream;
use tokio::task::JoinHandle;
use tokio_util::io::SyncIoBridge;
use turnwire_core::{explain_syntax, read_text};
use turnwire_wire::ConnectionLimits;

/// Returns stdin as UTF-8, decoded as its byte-order mark says, and the task that reads it.
pub(super) fn decoded_stdin() -> (DuplexStream, JoinHandle<io::Result<u64>>) {
    let (read_end, write_end) = tokio::io::duplex(ConnectionLimits::UNTIMED.message_size);
    let mut write_end = SyncIoBridge::new(write_end);
    let reader_task = tokio::task::spawn_blocking(move || {
        io::copy(&mut DecodeReaderBytes::new(io::stdin()), &mut write_end)
    });
    (read_end, reader_task)
}

pub(super) fn parse_json(message: &[u8]) -> Option<Value> {
    serde_json::from_slice(message).ok()
}

/// Says why `input` is refused. Its encoding or its kind of quotes may be the real cause.
pub(super) fn explain_refusal(cause: impl Display, input: &[u8]) -> String {
    match read_text(input) {
        Ok(text) => explain_syntax(&text, cause),
        Err(encoding_problem) => format!("{cause}; {encoding_problem}"),
    }
}
