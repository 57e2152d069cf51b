//! Parcheesi's rules, and the XML protocol of the University of Chicago's Software Construction
//! course. Nothing here does I/O.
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

mod audit;
mod board;
mod dice;
mod exam;
mod game;
mod generator;
mod judge;
mod notation;
mod pawn;
mod picture;
mod place;
mod progress;
mod session;
mod situation;
mod table;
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
