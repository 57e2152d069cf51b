//! The spec's converter between the JSON state and a matrix.

use serde::{Deserialize, Serialize};
use turnwire_core::ProtocolError;

use crate::Turn;

/// What is on a square.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "UPPERCASE")]
pub enum Pawn {
    /// Nothing. An empty camp square reads so too.
    Empty,
    /// A white soldier.
    White,
    /// A black soldier.
    Black,
    /// The king.
    King,
    /// The throne, once the king has left it.
    Throne,
}

/// The board as the wire has it: `matrix[0]` is row 1, and `matrix[row][0]` is column a.
pub type Matrix = [[Pawn; 9]; 9];

/// The spec's client takes these keys by position, so `board` must come first.
#[derive(Serialize, Deserialize)]
#[serde(expecting = "an object with board and turn")]
struct Fields<Rows> {
    board: Rows,
    turn: Turn,
}

/// Reads the server's state, `{"board": [[…], …], "turn": …}`, with its keys in any order.
pub fn json_to_matrix(json: &str) -> Result<(Matrix, Turn), ProtocolError> {
    let Fields::<Vec<Vec<Pawn>>> { board, turn } = serde_json::from_str(json)
        .map_err(|error| ProtocolError::new(format_args!("malformed state: {error}")))?;
    if board.len() != 9 {
        return Err(ProtocolError(format!("the board is not 9x9: it has {} rows", board.len())));
    }
    let mut matrix = [[Pawn::Empty; 9]; 9];
    for ((row, cells), number) in matrix.iter_mut().zip(board).zip(1..) {
        let wrong = |cells: Vec<Pawn>| {
            ProtocolError(format!("the board is not 9x9: row {number} has {} squares", cells.len()))
        };
        *row = cells.try_into().map_err(wrong)?;
    }
    Ok((matrix, turn))
}

/// Writes a state exactly as the official server does.
pub fn matrix_to_json(matrix: &Matrix, turn: Turn) -> String {
    serde_json::to_string(&Fields { board: matrix, turn }).expect("a matrix is always valid JSON")
}
