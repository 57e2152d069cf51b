//! Ashton Tablut as the official server of the University of Bologna's contest applies it, and
//! that server's length-prefixed JSON. Nothing here does I/O.
//!
//! ```
//! use turnwire_tablut::{Pawn, Position, Turn, json_to_matrix, matrix_to_json};
//!
//! let state = Position::OPENING.play("e3-h3".parse()?)?;
//! let (matrix, turn) = json_to_matrix(&matrix_to_json(&state.board.matrix(), state.turn))?;
//! assert_eq!((matrix[2][7], turn), (Pawn::White, Turn::Black));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod audit;
pub mod bits;
mod board;
mod exam;
mod game;
mod json;
mod judge;
mod matrix;
mod picture;
mod position;
mod session;
mod situation;
mod square;
mod state;
mod table;

pub use board::{Board, ImpossibleBoard};
#[doc(hidden)]
pub use game::Tablut;
pub use judge::IllegalMove;
pub use matrix::{Matrix, Pawn, json_to_matrix, matrix_to_json};
pub use position::Position;
pub use situation::{History, Situation};
pub use square::{BadSquare, Move, Square};
pub use state::{Side, State, Turn};
pub use turnwire_core::ProtocolError;
