//! Santorini for two players without god powers, as Northwestern University's Software Construction
//! course defines it. Nothing here does I/O.
//!
//! A [`Board`] lists its legal plays, and makes them:
//!
//! ```
//! use turnwire_santorini::{Board, Color};
//!
//! let board = Board::CORNERS;
//! let play = board.plays(Color::Blue).next().unwrap();
//! assert_eq!(play.to_string(), "blue1 moves E and builds E");
//! assert_eq!(board.play(Color::Blue, play)?.plays(Color::White).count(), 36);
//! # Ok::<(), turnwire_santorini::IllegalMove>(())
//! ```
//!
//! It is read from the protocol's JSON, and names the rule that a play breaks:
//!
//! ```
//! use turnwire_santorini::{Board, Color, Direction, Play, Worker};
//!
//! let board: Board = r#"[
//!     [[0,"blue1"], 2, 0, 0, [0,"blue2"]],
//!     [0, 0, 0, 0, 0],
//!     [0, 0, 0, 0, 0],
//!     [0, 0, 0, 0, 0],
//!     [[0,"white2"], 0, 0, 0, [0,"white1"]]
//! ]"#.parse()?;
//! let play = Play { worker: Worker::Blue1, step: Direction::E, build: Some(Direction::S) };
//! assert_eq!(
//!     board.play(Color::Blue, play).unwrap_err().to_string(),
//!     "blue1 cannot climb from level 0 to level 2: a step goes up one level at most"
//! );
//! # Ok::<(), turnwire_santorini::ProtocolError>(())
//! ```
//!
//! A [`Situation`] is what a player is asked: to place its workers, or to play.

mod audit;
mod bitboard;
mod board;
mod checks;
mod direction;
mod editing;
mod game;
mod game_over;
mod game_state;
mod generator;
mod illegal_moves;
mod json;
mod judge;
mod notation;
mod picture;
mod play;
mod scripts;
mod session;
mod situation;
mod square;
mod stepwise;
mod wire;
mod worker;

pub use bitboard::Squares;
pub use board::{Board, ImpossibleBoard};
pub use direction::Direction;
#[doc(hidden)]
pub use game::Santorini;
#[doc(hidden)]
pub use game_over::GameOver;
#[doc(hidden)]
pub use json::REFUSAL;
pub use judge::IllegalMove;
#[doc(hidden)]
pub use notation::Notation;
pub use play::{Move, Play};
pub use situation::Situation;
pub use square::Square;
pub use turnwire_core::ProtocolError;
pub use worker::{Color, Worker};
