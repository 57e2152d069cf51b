//! Reading a stream of bytes as a game's messages, with no socket.

use crate::{Dialler, Framer, ProtocolError, Question, Scan, Session, Wire};

/// The messages in `stream`, when it arrives `chunk_size` bytes at a time.
pub fn messages<G: Wire>(stream: &[u8], chunk_size: usize) -> Result<Vec<Vec<u8>>, ProtocolError> {
    let mut framer = G::Framer::default();
    let mut buffer = Vec::new();
    let mut found = Vec::new();
    for chunk in stream.chunks(chunk_size) {
        buffer.extend_from_slice(chunk);
        loop {
            let used = match framer.scan(&buffer)? {
                Scan::Partial(_) => break,
                Scan::Skip(used) => used,
                Scan::Message(range) => {
                    found.push(buffer[range.clone()].to_vec());
                    range.end
                }
            };
            buffer.drain(..used);
            framer = G::Framer::default();
        }
    }
    Ok(found)
}

/// The questions that a listening player in the first seat reads from `stream`.
pub fn read_questions<G: Wire>(
    stream: impl AsRef<[u8]>,
) -> Result<Vec<Question<G>>, ProtocolError> {
    let mut session = G::Session::new(Dialler::Administrator, 0);
    messages::<G>(stream.as_ref(), usize::MAX)?
        .iter()
        .map(|message| session.read_question(message))
        .collect()
}

/// Feeds any bytes to both ends of a wire. Whatever is understood must be answered legally.
pub fn check_any_stream<G: Wire>(stream: &[u8]) {
    let Ok(found) = messages::<G>(stream, usize::MAX) else { return };
    assert_eq!(messages::<G>(stream, 3).as_ref(), Ok(&found), "splitting the stream changed it");
    let mut session = G::Session::new(Dialler::Player, 0);
    let mut asked: Vec<_> = session.implicit_question().into_iter().collect();
    for message in &found {
        for question in asked.iter().rev().take(3) {
            if let Ok(answer) = G::read_answer(question, message) {
                _ = question.judge(&answer);
            }
        }
        match session.read_question(message) {
            Ok(question) => {
                assert_eq!(question.judge(&question.fallback()), Ok(None), "{question}");
                asked.push(question);
            }
            Err(error) => assert!(!error.0.contains(char::is_control), "{error:?}"),
        }
    }
}
