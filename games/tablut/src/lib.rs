//! Ashton Tablut, as the official server of the University of Bologna's contest applies it. Nothing
//! here does I/O.
//!
//! A [`Position`] lists its legal moves, and names the rule that an illegal move breaks:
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
mod checks;
mod editing;
mod game;
mod game_state;
mod history;
mod illegal_moves;
mod json;
mod judge;
mod lenient;
mod matrix;
mod moves;
mod notation;
mod opening;
mod pawn;
mod picture;
mod position;
mod scripts;
mod server_log;
mod session;
mod side;
mod situation;
mod square;
mod state;
mod stepwise;
mod wire;

pub use board::{Board, ImpossibleBoard};
#[doc(hidden)]
pub use game::Tablut;
pub use history::History;
pub use judge::IllegalMove;
pub use matrix::{Matrix, json_to_matrix, matrix_to_json};
pub use moves::Move;
#[doc(hidden)]
pub use notation::Notation;
pub use pawn::Pawn;
pub use position::Position;
#[doc(hidden)]
pub use server_log::read_server_log;
pub use side::{Side, Turn};
pub use situation::Situation;
pub use square::{BadSquare, Square};
pub use state::State;
#[doc(hidden)]
pub use stepwise::WithHistory;
pub use turnwire_core::ProtocolError;
