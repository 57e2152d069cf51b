//! The server's frames: a big-endian count of bytes, then that much UTF-8 JSON.

use serde::{Deserialize, Serialize};
use turnwire_core::{ProtocolError, Scan};

use crate::bits::EDGE;
use crate::{Board, Move, Side, State, Turn, json_to_matrix, lenient, matrix_to_json};

/// Reads each frame's count.
#[derive(Default)]
pub struct Framer;

impl turnwire_core::Framer for Framer {
    fn scan(&mut self, buffer: &[u8]) -> Result<Scan, ProtocolError> {
        let Some(&count) = buffer.first_chunk() else { return Ok(Scan::Partial(0)) };
        let count = i32::from_be_bytes(count);
        let length = usize::try_from(count)
            .map_err(|_| ProtocolError(format!("a frame has the negative length {count}")))?;
        Ok(if buffer.len() - 4 < length {
            Scan::Partial(length)
        } else {
            Scan::Message(4..4 + length)
        })
    }
}

fn write_frame(body: &str, out: &mut Vec<u8>) {
    out.extend(u32::try_from(body.len()).unwrap_or(u32::MAX).to_be_bytes());
    out.extend(body.as_bytes());
}

fn write_value(value: &impl Serialize, out: &mut Vec<u8>) {
    write_frame(&serde_json::to_string(value).expect("names and moves are always valid JSON"), out);
}

pub(crate) fn write_state(state: &State, out: &mut Vec<u8>) {
    write_frame(&matrix_to_json(&state.board.matrix(), state.turn), out);
}

pub(crate) fn read_state(message: &[u8]) -> Result<State, ProtocolError> {
    let text = str::from_utf8(message)
        .map_err(|error| ProtocolError(format!("the state is not UTF-8: {error}")))?;
    let (matrix, turn) = json_to_matrix(text)?;
    let board = Board::from_matrix(&matrix)
        .map_err(|impossible| ProtocolError(format!("impossible board: {impossible}")))?;
    if turn.side().is_some() && board.king.bit() & EDGE != 0 {
        return Err(ProtocolError(format!(
            "impossible board: the king has escaped to {}, yet the game goes on",
            board.king
        )));
    }
    Ok(State { board, turn })
}

pub(crate) fn write_name(name: &str, out: &mut Vec<u8>) {
    write_value(&name, out);
}

/// Some clients send their name as bare text, so no name is refused.
pub(crate) fn read_name(message: &[u8]) -> String {
    let name = serde_json::from_slice(message).ok().or_else(|| lenient::name(message));
    name.unwrap_or_else(|| String::from_utf8_lossy(message).trim().to_owned())
}

#[derive(Serialize, Deserialize)]
#[serde(expecting = "an object with from and to")]
struct Action {
    from: String,
    to: String,
    /// The server ignores it, and so do we.
    #[serde(skip_deserializing)]
    turn: Option<Turn>,
}

pub(crate) fn write_move(step: Move, side: Side, out: &mut Vec<u8>) {
    write_value(
        &Action {
            from: step.from.to_string(),
            to: step.to.to_string(),
            turn: Some(side.to_move()),
        },
        out,
    );
}

pub(crate) fn read_move(message: &[u8]) -> Result<Move, ProtocolError> {
    let [from, to] = match serde_json::from_slice(message) {
        Ok(Action { from, to, .. }) => [from, to],
        Err(error) => lenient::squares(message)
            .ok_or_else(|| ProtocolError::new(format_args!("malformed move: {error}")))?,
    };
    Ok(Move {
        from: from.parse().map_err(ProtocolError::new)?,
        to: to.parse().map_err(ProtocolError::new)?,
    })
}
