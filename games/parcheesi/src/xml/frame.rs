use turnwire_core::{BYTE_ORDER_MARK, ProtocolError, Scan, excerpt};

/// Ends a message at its closing tag, since some programs never send the newline.
#[derive(Default)]
pub struct Framer {
    scanned: usize,
    /// Where the message's first tag begins.
    start: usize,
    /// Where the tag being scanned begins.
    markup: Option<usize>,
    depth: usize,
}

/// Markup that may hold a `>`, by how it opens and closes.
const OPAQUE: [(&[u8], &[u8]); 3] = [(b"<?", b"?>"), (b"<!--", b"-->"), (b"<![CDATA[", b"]]>")];

impl turnwire_core::Framer for Framer {
    fn scan(&mut self, buffer: &[u8]) -> Result<Scan, ProtocolError> {
        while let Some(&byte) = buffer.get(self.scanned) {
            let at = self.scanned;
            self.scanned += 1;
            match (self.markup, byte) {
                (None, b'<') => self.markup = Some(at),
                (None, b'\n') if self.depth == 0 => return Ok(Scan::Skip(self.scanned)),
                (_, b'\n') => return Err(cut_short(&buffer[..at])),
                (None, _) if self.depth == 0 && !is_padding(byte, at) => {
                    let found = excerpt(buffer[at..].trim_ascii_end());
                    return Err(ProtocolError(format!(
                        "expected a tag, found {found}, at byte {at}"
                    )));
                }
                (Some(opened), _)
                    if at == opened + 2 && buffer[at - 1] == b'!' && !b"-[".contains(&byte) =>
                {
                    return Err(ProtocolError(format!(
                        "DTDs and entity definitions are refused, at byte {opened}"
                    )));
                }
                (Some(opened), b'>') if self.ends_message(opened, &buffer[opened..=at]) => {
                    return Ok(Scan::Message(self.start..self.scanned));
                }
                _ => {}
            }
        }
        Ok(Scan::Partial(buffer.len()))
    }
}

impl Framer {
    /// Follows the nesting through `markup`, which ends in `>`.
    fn ends_message(&mut self, opened: usize, markup: &[u8]) -> bool {
        if matches!(markup[1], b'?' | b'!')
            && let Some((_, closer)) = OPAQUE.iter().find(|(opener, _)| markup.starts_with(opener))
        {
            self.markup = self.markup.filter(|_| !markup.ends_with(closer));
            return false;
        }
        self.markup = None;
        if self.depth == 0 {
            self.start = opened;
        }
        if markup[1] == b'/' {
            self.depth = self.depth.saturating_sub(1);
        } else if !markup.ends_with(b"/>") {
            self.depth += 1;
        }
        self.depth == 0
    }
}

fn is_padding(byte: u8, at: usize) -> bool {
    byte.is_ascii_whitespace() || BYTE_ORDER_MARK.get(at) == Some(&byte)
}

/// A line that ends early has usually gone wrong before, in which case that is the better cause.
fn cut_short(line: &[u8]) -> ProtocolError {
    super::cursor::first_syntax_error(line).unwrap_or_else(|| {
        ProtocolError(format!(
            "a newline comes before the message's closing tag, at byte {}",
            line.len()
        ))
    })
}
