//! Parcheesi's rules, as taught in the University of Chicago's Software Construction course.
//!
//! Nothing here does I/O.
//!
//! A [`Situation`] is a [`Board`], a [`Color`] and its [`Dice`]. It lists its legal turns, each
//! with the board that it leads to:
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
//! It also judges any turn, and names the rule that is broken. A board can be written as a line,
//! with each colour's four places:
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
//! A turn is *strict* if it follows the written rules. Only strict turns are listed, but the judge
//! also accepts the few others that the course's referee lets through: see [`Leniency`].
//!
//! To *bop* is to land on a lone opposing pawn, which goes back to start. Two pawns on one square
//! are a *blockade*, which no pawn can pass.
//!
//! A search lists turns with a [`Generator`], which allocates nothing.

mod audit;
mod before_roll;
mod board;
mod checks;
mod choices;
mod dice;
mod game;
mod game_state;
mod generator;
mod illegal_turn;
mod judge;
mod notation;
mod pawn;
mod pawn_move;
mod picture;
mod place;
mod progress;
mod remaining_dice;
mod session;
mod situation;
mod stepwise;
mod turn;
mod turn_state;
mod wire;
mod xml;

#[doc(hidden)]
pub use before_roll::{AfterRoll, BeforeRoll};
pub use board::{Board, ImpossibleBoard};
pub use choices::Choice;
#[doc(hidden)]
pub use choices::TurnSoFar;
pub use dice::{BadDice, Dice};
#[doc(hidden)]
pub use game::{DoublesPenalty, Parcheesi};
pub use generator::Generator;
pub use illegal_turn::IllegalTurn;
pub use judge::{Leniency, Played};
#[doc(hidden)]
pub use notation::{read_position, write_position};
pub use pawn::{Color, Pawn};
pub use pawn_move::Move;
pub use place::Place;
pub use situation::Situation;
#[doc(hidden)]
pub use stepwise::{Roll, possible_rolls};
pub use turn::Turn;
