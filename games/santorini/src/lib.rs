//! Santorini for two players without god powers, and the JSON protocol of Northwestern
//! University's Software Construction course. Nothing here does I/O.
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

mod audit;
mod board;
mod exam;
mod game;
mod json;
mod judge;
mod picture;
mod play;
mod session;
mod situation;
mod square;
mod table;
mod worker;

pub use board::{Board, ImpossibleBoard};
#[doc(hidden)]
pub use game::{GameOver, Santorini};
#[doc(hidden)]
pub use json::BROKEN;
pub use judge::IllegalMove;
pub use play::{Move, Play};
pub use situation::Situation;
pub use square::{Direction, Square, Squares};
pub use turnwire_core::ProtocolError;
pub use worker::{Color, Worker};
