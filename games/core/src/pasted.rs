//! Reads legacy messages that a person has copied out of a game.

use crate::{
    BYTE_ORDER_MARK, Framer, InvalidPosition, MessageDecoder, Question, Scan, Stepwise, Wire,
};

/// The messages in `text`.
///
/// What cannot be split is kept as one message, for the decoder to read or to explain. A Tablut
/// message that a person copies, for example, lacks the length that precedes it on the wire.
pub fn split_messages<G: Wire>(text: &[u8]) -> Vec<&[u8]> {
    let mut rest = text.strip_prefix(BYTE_ORDER_MARK).unwrap_or(text).trim_ascii();
    let mut messages = Vec::new();
    while !rest.is_empty() {
        match G::Framer::default().scan(rest) {
            Ok(Scan::Skip(length)) => rest = &rest[length..],
            Ok(Scan::Message(range)) => {
                messages.push(&rest[range.start..range.end]);
                rest = &rest[range.end..];
            }
            Ok(Scan::Partial(_)) | Err(_) => {
                messages.push(rest);
                break;
            }
        }
    }
    messages
}

/// Reads all the messages in `text` as `seat` would, and returns the last.
pub fn last_question<G: Wire>(text: &[u8], seat: usize) -> Result<Question<G>, InvalidPosition> {
    let messages = split_messages::<G>(text);
    let mut decoder = MessageDecoder::<G>::new();
    let mut last = Err(InvalidPosition::new("there is no message"));
    for (number, message) in (1..).zip(&messages) {
        last =
            Ok(decoder.read_question(seat, message).map_err(|problem| match messages.len() {
                1 => InvalidPosition::new(problem),
                _ => InvalidPosition::new(format!("message {number}: {problem}")),
            })?);
    }
    last
}

/// The position in which the last message asks for a move. If none says of whom, `seat` must.
pub fn position_of_messages<G: Stepwise>(
    text: &[u8],
    seat: Option<usize>,
    seed: u64,
) -> Result<G::Position, InvalidPosition> {
    let mut situations = Vec::new();
    for seat in seat.map_or(0..G::SEATS.len(), |seat| seat..seat + 1) {
        if let Question::Choose(situation) = last_question::<G>(text, seat)? {
            situations.push(situation);
        }
    }

    situations.dedup();
    match &situations[..] {
        [situation] => G::position_of(situation, seed).ok_or_else(InvalidPosition::game_over),
        [] if seat.is_some() => Err(InvalidPosition::new("it asks that player for no move")),
        [] => Err(InvalidPosition::new("the message asks for no move")),
        _ => Err(InvalidPosition::unknown_mover()),
    }
}
