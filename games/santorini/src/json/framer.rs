//! Finds where each JSON value ends in a stream of bytes.

use turnwire_core::{BYTE_ORDER_MARK, Framer, ProtocolError, Scan, excerpt};

/// How deep lists may nest. The protocol's own values nest four deep.
const MAX_DEPTH: usize = 32;

/// Ends a message at its closing bracket or quote, since nothing else separates messages.
#[derive(Default)]
pub struct JsonFramer {
    /// How many bytes of the buffer have been looked at.
    scanned: usize,
    /// How many lists are open.
    depth: usize,
    in_string: bool,
    /// Whether the last byte was a backslash that escapes the next one.
    escaped: bool,
}

/// Why a byte cannot be part of any message.
#[derive(Debug, thiserror::Error)]
enum BadByte {
    #[error("a string holds a control character")]
    ControlCharacter,
    #[error("the value is more than {MAX_DEPTH} levels deep")]
    TooDeep,
    #[error("a message is a JSON list or string")]
    BadStart,
    #[error("a message holds only lists, strings and whole numbers from 0")]
    BadElement,
}

impl Framer for JsonFramer {
    fn scan(&mut self, buffer: &[u8]) -> Result<Scan, ProtocolError> {
        let leading_whitespace = buffer.len() - buffer.trim_ascii_start().len();
        if leading_whitespace > 0 {
            return Ok(Scan::Skip(leading_whitespace));
        }
        if buffer.starts_with(BYTE_ORDER_MARK) {
            return Ok(Scan::Skip(BYTE_ORDER_MARK.len()));
        }
        if BYTE_ORDER_MARK.starts_with(buffer) {
            // The rest of a byte order mark may still be on its way.
            return Ok(Scan::Partial(buffer.len()));
        }

        while let Some(&byte) = buffer.get(self.scanned) {
            let offset = self.scanned;
            self.scanned += 1;

            // A bad byte is refused at once, since the end of its message may never come.
            if let Err(cause) = self.advance(byte) {
                let found = excerpt(buffer[offset..].trim_ascii_end());
                return Err(ProtocolError(format!("{cause}: found {found}, at byte {offset}")));
            }
            if self.depth == 0 && !self.in_string {
                return Ok(Scan::Message(0..self.scanned));
            }
        }
        Ok(Scan::Partial(buffer.len()))
    }
}

impl JsonFramer {
    fn advance(&mut self, byte: u8) -> Result<(), BadByte> {
        if self.in_string {
            self.advance_in_string(byte)
        } else {
            self.advance_outside_string(byte)
        }
    }

    fn advance_in_string(&mut self, byte: u8) -> Result<(), BadByte> {
        match byte {
            ..b' ' => return Err(BadByte::ControlCharacter),
            _ if self.escaped => self.escaped = false,
            b'\\' => self.escaped = true,
            b'"' => self.in_string = false,
            _ => {}
        }
        Ok(())
    }

    fn advance_outside_string(&mut self, byte: u8) -> Result<(), BadByte> {
        match byte {
            b'"' => self.in_string = true,
            b'[' if self.depth == MAX_DEPTH => return Err(BadByte::TooDeep),
            b'[' => self.depth += 1,
            _ if self.depth == 0 => return Err(BadByte::BadStart),
            b']' => self.depth -= 1,
            b'0'..=b'9' | b',' | b' ' | b'\t' | b'\r' | b'\n' => {}
            _ => return Err(BadByte::BadElement),
        }
        Ok(())
    }
}
