//! Reading text, and quoting untrusted text safely.

/// What some editors put at the start of UTF-8 text.
pub const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();

/// Enough of a bad value to recognise it.
const EXCERPT_CHARACTERS: usize = 60;

/// `text` with control characters spelled out, so that it cannot start a new line in a log, or
/// move a terminal's cursor.
pub fn printable(text: &str) -> String {
    let mut safe = String::with_capacity(text.len());
    for character in text.chars() {
        // Unicode's line separators, and the marks that reverse the direction of text.
        let changes_layout = matches!(character, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
        if character.is_control() || changes_layout {
            safe.extend(character.escape_default());
        } else {
            safe.push(character);
        }
    }
    safe
}

/// The start of some untrusted bytes, quoted and [`printable`], for an error message.
pub fn excerpt(found: impl AsRef<[u8]>) -> String {
    let text = String::from_utf8_lossy(found.as_ref());
    match text.char_indices().nth(EXCERPT_CHARACTERS) {
        Some((end, _)) => format!("'{}...'", printable(&text[..end])),
        None => format!("'{}'", printable(&text)),
    }
}

/// Some bytes are not text in an encoding that we read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the file is not text in UTF-8, nor in UTF-16 with a byte-order mark; save it as UTF-8")]
pub struct NotText;

/// The text of a file as editors save it: UTF-8, or what its byte-order mark says.
pub fn read_text(bytes: &[u8]) -> Result<String, NotText> {
    let (text, _encoding, is_malformed) = encoding_rs::UTF_8.decode(bytes);
    // UTF-16 with no byte-order mark decodes as UTF-8 that is full of NULs.
    if is_malformed || text.contains('\0') {
        return Err(NotText);
    }
    Ok(text.into_owned())
}

/// A parser's `error` about `text`, with its likely cause if a word processor has changed the text.
pub fn explain_syntax(text: &str, error: impl std::fmt::Display) -> String {
    if text.contains(['“', '”', '‘', '’']) {
        format!("{error}; the file has curly quotes, and only straight ones enclose a string")
    } else if text.contains('\u{a0}') {
        format!("{error}; the file has a no-break space, which does not count as a space")
    } else {
        error.to_string()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn escape_codes_and_newlines_stay_text() {
        assert_eq!(printable("Zoë\n\x1b[2J\u{202e}"), r"Zoë\n\u{1b}[2J\u{202e}");
    }

    #[test]
    fn a_long_value_is_cut_between_characters() {
        assert_eq!(excerpt("é".repeat(100)), format!("'{}...'", "é".repeat(60)));
    }
}
