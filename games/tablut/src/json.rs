//! Reads and writes the server's frames: a big-endian count of bytes, then that much UTF-8 JSON.

use serde::{Deserialize, Serialize};
use turnwire_core::{Framer, ProtocolError, Scan};

use crate::bits::EDGE;
use crate::lenient::{self, MoveText};
use crate::{Board, Move, Side, State, Turn, json_to_matrix, matrix_to_json};

/// The size in bytes of the count that begins a frame.
const HEADER_SIZE: usize = 4;

/// Finds the end of a frame from the count at its start.
#[derive(Default)]
pub struct LengthFramer;

impl Framer for LengthFramer {
    fn scan(&mut self, buffer: &[u8]) -> Result<Scan, ProtocolError> {
        let Some((&header, rest)) = buffer.split_first_chunk::<HEADER_SIZE>() else {
            return Ok(Scan::Partial(0));
        };
        let count = i32::from_be_bytes(header);
        let length = usize::try_from(count)
            .map_err(|_| ProtocolError(format!("a frame has the negative length {count}")))?;

        if rest.len() < length {
            return Ok(Scan::Partial(length));
        }
        Ok(Scan::Message(HEADER_SIZE..HEADER_SIZE + length))
    }
}

fn write_frame(body: &str, out: &mut Vec<u8>) {
    let length = u32::try_from(body.len()).unwrap_or(u32::MAX);
    out.extend(length.to_be_bytes());
    out.extend(body.as_bytes());
}

fn write_value(value: &impl Serialize, out: &mut Vec<u8>) {
    let body = serde_json::to_string(value).expect("names and moves are always valid JSON");
    write_frame(&body, out);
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

    if board.king().is_in(EDGE) && !turn.is_game_over() {
        return Err(ProtocolError(format!(
            "impossible board: the king has escaped to {}, yet the game goes on",
            board.king()
        )));
    }
    Ok(State { board, turn })
}

pub(crate) fn write_name(name: &str, out: &mut Vec<u8>) {
    write_value(&name, out);
}

/// Reads a name as strict JSON, or else as the official server would, or else as bare text.
///
/// Some clients do send bare text, so no name is refused.
pub(crate) fn read_name(message: &[u8]) -> String {
    if let Ok(name) = serde_json::from_slice(message) {
        return name;
    }
    if let Some(name) = lenient::read_name(message) {
        return name;
    }
    String::from_utf8_lossy(message).trim().to_owned()
}

/// A move's JSON object.
#[derive(Serialize, Deserialize)]
#[serde(expecting = "an object with from and to")]
struct JsonMove {
    from: String,
    to: String,
    /// We write this field, but ignore it when reading, as the server does.
    #[serde(skip_deserializing)]
    turn: Option<Turn>,
}

pub(crate) fn write_move(chosen: Move, side: Side, out: &mut Vec<u8>) {
    let json_move = JsonMove {
        from: chosen.from.to_string(),
        to: chosen.to.to_string(),
        turn: Some(side.to_move()),
    };
    write_value(&json_move, out);
}

/// Reads a move as strict JSON, or else as the official server would.
pub(crate) fn read_move(message: &[u8]) -> Result<Move, ProtocolError> {
    let text = match serde_json::from_slice(message) {
        Ok(JsonMove { from, to, .. }) => MoveText { from, to },
        Err(error) => lenient::read_move(message)
            .ok_or_else(|| ProtocolError::new(format_args!("malformed move: {error}")))?,
    };
    Ok(Move {
        from: text.from.parse().map_err(ProtocolError::new)?,
        to: text.to.parse().map_err(ProtocolError::new)?,
    })
}
