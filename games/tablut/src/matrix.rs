//! The spec's converter between the JSON state and a matrix.

use serde::{Deserialize, Serialize};
use turnwire_core::ProtocolError;

use crate::{Pawn, Turn};

/// The board as the server sends it: `matrix[0]` is row 1, and `matrix[row][0]` is column a.
pub type Matrix = [[Pawn; 9]; 9];

/// The state's JSON object. The spec's client takes its keys by position, so `board` comes first.
#[derive(Serialize, Deserialize)]
#[serde(expecting = "an object with board and turn")]
struct JsonState<Rows> {
    board: Rows,
    turn: Turn,
}

/// Reads the server's state, `{"board": [[…], …], "turn": …}`, with its keys in any order.
pub fn json_to_matrix(json: &str) -> Result<(Matrix, Turn), ProtocolError> {
    // The rows are read at any length, so that an error can say which one is wrong.
    let state: JsonState<Vec<Vec<Pawn>>> = serde_json::from_str(json)
        .map_err(|error| ProtocolError::new(format_args!("malformed state: {error}")))?;
    let rows = state.board;
    if rows.len() != 9 {
        return Err(ProtocolError(format!("the board is not 9x9: it has {} rows", rows.len())));
    }

    let mut matrix = [[Pawn::Empty; 9]; 9];
    for (index, row) in rows.iter().enumerate() {
        if row.len() != 9 {
            return Err(ProtocolError(format!(
                "the board is not 9x9: row {} has {} squares",
                index + 1,
                row.len()
            )));
        }
        matrix[index].copy_from_slice(row);
    }
    Ok((matrix, state.turn))
}

/// Writes a state exactly as the official server does.
pub fn matrix_to_json(matrix: &Matrix, turn: Turn) -> String {
    let state = JsonState { board: matrix, turn };
    serde_json::to_string(&state).expect("a matrix is always valid JSON")
}
