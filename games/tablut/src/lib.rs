//! Ashton Tablut, as the official server of the University of Bologna's contest applies it. Nothing
//! here does I/O.
//!
//! A [`Position`] lists its legal moves, and names the rule that any other breaks:
//!
//! ```
//! use turnwire_tablut::Position;
//!
//! assert_eq!(Position::OPENING.moves().count(), 56);
//! let illegal = Position::OPENING.play("e4-e3".parse()?).unwrap_err();
//! assert_eq!(illegal.to_string(), "e4-e3 is blocked by the piece on e3");
//! # Ok::<(), turnwire_tablut::BadSquare>(())
//! ```
//!
//! The server's JSON state converts to a [`Matrix`] and back:
//!
//! ```
//! use turnwire_tablut::{Pawn, Position, Turn, json_to_matrix, matrix_to_json};
//!
//! let state = Position::OPENING.play("e3-h3".parse()?)?;
//! let (matrix, turn) = json_to_matrix(&matrix_to_json(&state.board.matrix(), state.turn))?;
//! assert_eq!((matrix[2][7], turn), (Pawn::White, Turn::Black));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! A [`Situation`] adds the positions that would be a draw. A search works with [`bits`].

mod audit;
pub mod bits;
mod board;
mod exam;
mod game;
mod game_state;
mod json;
mod judge;
mod lenient;
mod matrix;
mod picture;
mod position;
mod session;
mod situation;
mod square;
mod state;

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
