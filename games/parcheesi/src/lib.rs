//! Parcheesi's rules, as the University of Chicago's Software Construction course has them. Nothing
//! here does I/O.
//!
//! A [`Situation`] is a [`Board`], a [`Color`] and its [`Dice`]. It lists its legal turns, each with
//! the board that it leads to:
//!
//! ```
//! use turnwire_parcheesi::{Board, Color, Dice, Situation};
//!
//! let situation = Situation::new(Board::OPENING, Color::Green, Dice::new(&[5, 3])?);
//! let choices = situation.choices();
//! assert_eq!(choices[0].turn.to_string(), "green 0 enters, green 0 moves 3 from square 5");
//! assert_eq!(situation.play(&choices[0].turn)?.board, choices[0].board);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! It also judges any turn, and names the rule that is broken. A board can be written as a line, with
//! each colour's four places:
//!
//! ```
//! use turnwire_parcheesi::{Color, Dice, Move, Situation};
//!
//! let board = "23,S,S,S/25,25,S,S/S,S,S,S/S,S,S,S".parse()?;
//! let situation = Situation::new(board, Color::Green, Dice::new(&[3, 6])?);
//! let step = Move::Main { pawn: Color::Green.pawns()[0], start: 23, distance: 3 };
//! assert_eq!(
//!     situation.play(&[step]).unwrap_err().to_string(),
//!     "green 0 cannot pass or land on the red blockade on square 25"
//! );
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! A search lists turns with a [`Generator`], which allocates nothing.

mod audit;
mod board;
mod dice;
mod exam;
mod game;
mod game_state;
mod generator;
mod judge;
mod notation;
mod pawn;
mod picture;
mod place;
mod progress;
mod session;
mod situation;
mod turn;
mod xml;

pub use board::{Board, ImpossibleBoard};
pub use dice::{BadDice, Dice};
#[doc(hidden)]
pub use game::{DoublesPenalty, Parcheesi};
pub use generator::Generator;
pub use judge::{IllegalTurn, Leniency, Played};
pub use pawn::{Color, Pawn};
pub use place::Place;
pub use situation::{Choice, Situation};
pub use turn::{Move, Turn};
