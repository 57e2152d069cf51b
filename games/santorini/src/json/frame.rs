use turnwire_core::{BYTE_ORDER_MARK, ProtocolError, Scan, excerpt};

/// The protocol's own values nest four deep.
const DEEPEST: usize = 32;

/// Ends a value at its closing bracket or quote, since values have no frame.
#[derive(Default)]
pub struct Framer {
    scanned: usize,
    depth: usize,
    in_string: bool,
    escaped: bool,
}

impl turnwire_core::Framer for Framer {
    fn scan(&mut self, buffer: &[u8]) -> Result<Scan, ProtocolError> {
        let blank = buffer.len() - buffer.trim_ascii_start().len();
        if blank > 0 || buffer.starts_with(BYTE_ORDER_MARK) {
            return Ok(Scan::Skip(if blank > 0 { blank } else { BYTE_ORDER_MARK.len() }));
        }
        while let Some(&byte) =
            buffer.get(self.scanned).filter(|_| !BYTE_ORDER_MARK.starts_with(buffer))
        {
            let at = self.scanned;
            self.scanned += 1;
            self.follow(byte).map_err(|cause| {
                ProtocolError(format!(
                    "{cause}: found {}, at byte {at}",
                    excerpt(buffer[at..].trim_ascii_end())
                ))
            })?;
            if self.depth == 0 && !self.in_string {
                return Ok(Scan::Message(0..self.scanned));
            }
        }
        Ok(Scan::Partial(buffer.len()))
    }
}

impl Framer {
    /// Refuses what can be in no message at once, since its closing bracket may never come.
    fn follow(&mut self, byte: u8) -> Result<(), &'static str> {
        match byte {
            ..b' ' if self.in_string => return Err("a string holds a control character"),
            _ if self.escaped => self.escaped = false,
            b'"' => self.in_string = !self.in_string,
            _ if self.in_string => self.escaped = byte == b'\\',
            b'[' if self.depth == DEEPEST => return Err("the value is more than 32 levels deep"),
            b'[' => self.depth += 1,
            _ if self.depth == 0 => return Err("a message is a JSON list or string"),
            b']' => self.depth -= 1,
            b'0'..=b'9' | b',' | b' ' | b'\t' | b'\r' | b'\n' => {}
            _ => return Err("a message holds only lists, strings and whole numbers from 0"),
        }
        Ok(())
    }
}
