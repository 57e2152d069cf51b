//! Finds where each message ends in a stream of bytes.

use turnwire_core::{BYTE_ORDER_MARK, Framer, ProtocolError, Scan, excerpt};

use super::cursor::first_syntax_error;

/// How declarations, comments and CDATA open and close. They are not tags, and may contain a `>`.
const SPECIAL_MARKUP: [(&[u8], &[u8]); 3] =
    [(b"<?", b"?>"), (b"<!--", b"-->"), (b"<![CDATA[", b"]]>")];

/// Ends a message at its closing tag, since some programs never send the newline.
#[derive(Default)]
pub struct XmlFramer {
    /// How many bytes of the buffer have been looked at.
    scanned: usize,
    /// Where the message's first tag begins.
    message_start: usize,
    /// Where the `<` is, while the scan is inside a tag or other markup.
    markup_start: Option<usize>,
    /// How many elements are open.
    depth: usize,
}

impl Framer for XmlFramer {
    fn scan(&mut self, buffer: &[u8]) -> Result<Scan, ProtocolError> {
        while let Some(&byte) = buffer.get(self.scanned) {
            let index = self.scanned;
            self.scanned += 1;

            match (self.markup_start, byte) {
                (None, b'<') => self.markup_start = Some(index),
                (None, b'\n') if self.depth == 0 => return Ok(Scan::Skip(self.scanned)),
                (_, b'\n') => return Err(early_newline_error(&buffer[..index])),
                (None, _) if self.depth == 0 && !is_padding(byte, index) => {
                    return Err(stray_text_error(buffer, index));
                }
                (Some(start), _) if index == start + 2 && opens_dtd(buffer[index - 1], byte) => {
                    return Err(ProtocolError(format!(
                        "DTDs and entity definitions are refused, at byte {start}"
                    )));
                }
                (Some(start), b'>') => {
                    let markup = &buffer[start..=index];
                    if let Some(closer) = special_markup_closer(markup) {
                        if markup.ends_with(closer) {
                            self.markup_start = None;
                        }
                        continue;
                    }
                    self.finish_tag(start, markup);
                    if self.depth == 0 {
                        return Ok(Scan::Message(self.message_start..self.scanned));
                    }
                }
                _ => {}
            }
        }
        Ok(Scan::Partial(buffer.len()))
    }
}

impl XmlFramer {
    /// Updates the depth for a whole `tag`, which began at `start`.
    fn finish_tag(&mut self, start: usize, tag: &[u8]) {
        self.markup_start = None;
        if self.depth == 0 {
            self.message_start = start;
        }
        if tag.starts_with(b"</") {
            self.depth = self.depth.saturating_sub(1);
        } else if !tag.ends_with(b"/>") {
            self.depth += 1;
        }
    }
}

/// What closes `markup`, if it is one of [`SPECIAL_MARKUP`].
fn special_markup_closer(markup: &[u8]) -> Option<&'static [u8]> {
    // Nearly all markup is a plain tag, which one byte shows.
    if !matches!(markup[1], b'?' | b'!') {
        return None;
    }
    let (_, closer) = SPECIAL_MARKUP.into_iter().find(|(opener, _)| markup.starts_with(opener))?;
    Some(closer)
}

/// Whether the two bytes after a `<` begin a DTD or a definition, and not a comment or CDATA.
fn opens_dtd(first: u8, second: u8) -> bool {
    first == b'!' && !matches!(second, b'-' | b'[')
}

/// Whether `byte` may come before a message, at `index` in the buffer.
fn is_padding(byte: u8, index: usize) -> bool {
    byte.is_ascii_whitespace() || BYTE_ORDER_MARK.get(index) == Some(&byte)
}

fn stray_text_error(buffer: &[u8], index: usize) -> ProtocolError {
    let found = excerpt(buffer[index..].trim_ascii_end());
    ProtocolError(format!("expected a tag, found {found}, at byte {index}"))
}

/// A line that ends too early usually has a syntax error too, which is the more useful to report.
fn early_newline_error(line: &[u8]) -> ProtocolError {
    first_syntax_error(line).unwrap_or_else(|| {
        ProtocolError(format!(
            "a newline comes before the message's closing tag, at byte {}",
            line.len()
        ))
    })
}
