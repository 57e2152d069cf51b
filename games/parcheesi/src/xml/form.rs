//! The spec's `<id> 0 </id>`, and the `<id>0</id>` of XML libraries.

use turnwire_core::Form;

/// A message is spaced if a space follows its first tag, and comes before its first value.
pub(crate) fn form_of(message: &[u8]) -> Option<Form> {
    let mut after_tags = message.split(|&byte| byte == b'>').skip(1).peekable();
    let after_first_tag = *after_tags.peek()?;
    let value = after_tags
        .find(|rest| rest.trim_ascii_start().first().is_some_and(|&byte| byte != b'<'))?;
    let is_padded = |rest: &[u8]| rest.first().is_some_and(u8::is_ascii_whitespace);
    Some(if is_padded(after_first_tag) && is_padded(value) { Form::Spaced } else { Form::Compact })
}

/// Removes each space beside a tag. We escape `<` and `>` in text, so a name keeps its own spaces.
pub(crate) fn compact(message: &mut Vec<u8>) {
    let is_beside_a_tag =
        |at: usize| message[..at].ends_with(b">") || message[at + 1..].starts_with(b"<");
    let kept = (0..message.len()).filter(|&at| message[at] != b' ' || !is_beside_a_tag(at));
    *message = kept.map(|at| message[at]).collect();
}
