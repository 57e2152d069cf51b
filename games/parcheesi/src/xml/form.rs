//! The two forms of a message: the spec's `<id> 0 </id>`, and the `<id>0</id>` of XML libraries.

use turnwire_core::Form;

/// A message is spaced if one space follows its first tag, and another comes before its first
/// value. A message with no value does not show its form.
pub(crate) fn form_of(message: &[u8]) -> Option<Form> {
    // Each piece begins just after a tag.
    let mut pieces = message.split(|&byte| byte == b'>').skip(1).peekable();
    let after_first_tag = *pieces.peek()?;
    let first_value = pieces.find(|piece| starts_with_value(piece))?;

    let is_spaced = starts_with_space(after_first_tag) && starts_with_space(first_value);
    Some(if is_spaced { Form::Spaced } else { Form::Compact })
}

fn starts_with_value(piece: &[u8]) -> bool {
    piece.trim_ascii_start().first().is_some_and(|&byte| byte != b'<')
}

fn starts_with_space(piece: &[u8]) -> bool {
    piece.first().is_some_and(u8::is_ascii_whitespace)
}

/// Removes each space beside a tag. We escape `<` and `>` in text, so a name keeps its own spaces.
pub(crate) fn compact(message: &mut Vec<u8>) {
    let mut kept = Vec::with_capacity(message.len());
    for (index, &byte) in message.iter().enumerate() {
        let is_space_beside_tag = byte == b' '
            && (message[..index].ends_with(b">") || message[index + 1..].starts_with(b"<"));
        if !is_space_beside_tag {
            kept.push(byte);
        }
    }
    *message = kept;
}
