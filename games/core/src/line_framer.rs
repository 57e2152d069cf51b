//! A ready-made framer, for a protocol with one message on each line.

use crate::{Framer, ProtocolError, Scan};

/// Frames a protocol with one message on each line. Space around a message is no part of it.
#[derive(Default)]
pub struct LineFramer {
    /// How many bytes are known to hold no newline.
    scanned: usize,
}

impl Framer for LineFramer {
    fn scan(&mut self, buffer: &[u8]) -> Result<Scan, ProtocolError> {
        let leading_space = buffer.len() - buffer.trim_ascii_start().len();
        if leading_space > 0 {
            return Ok(Scan::Skip(leading_space));
        }
        let Some(offset) = buffer[self.scanned..].iter().position(|&byte| byte == b'\n') else {
            self.scanned = buffer.len();
            return Ok(Scan::Partial(buffer.len()));
        };
        let line = buffer[..self.scanned + offset].trim_ascii_end();
        Ok(Scan::Message(0..line.len()))
    }
}
