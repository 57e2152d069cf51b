use crate::{Framer, ProtocolError, Scan};

/// Frames a protocol with one message on each line. Space around a message is no part of it.
#[derive(Default)]
pub struct LineFramer {
    scanned: usize,
}

impl Framer for LineFramer {
    fn scan(&mut self, buffer: &[u8]) -> Result<Scan, ProtocolError> {
        let blank = buffer.len() - buffer.trim_ascii_start().len();
        let scanned = std::mem::replace(&mut self.scanned, buffer.len());
        Ok(match buffer[scanned..].iter().position(|&byte| byte == b'\n') {
            _ if blank > 0 => Scan::Skip(blank),
            Some(end) => Scan::Message(0..buffer[..scanned + end].trim_ascii_end().len()),
            None => Scan::Partial(buffer.len()),
        })
    }
}
