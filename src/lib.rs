//! Turnwire plays, referees and grades three board games. It is mostly a command.
//! As a library it has each game's rules, and a service around a strategy of your own:
//!
//! ```no_run
//! use turnwire::tablut::{Move, Situation, serve};
//!
//! fn choose(situation: &Situation, _: &turnwire::Clock) -> Move {
//!     situation.position().moves().next().expect("a situation has a move")
//! }
//!
//! fn main() -> std::process::ExitCode {
//!     serve(choose)
//! }
//! ```
//!
//! All that is documented here is stable.
//!
//! # The `cli` feature
//!
//! The default feature `cli` holds the commands, with our engines, the arena and the web page. A
//! strategy needs none of them, and builds faster with the feature turned off:
//!
//! ```toml
//! [dependencies]
//! turnwire = { version = "0.1", default-features = false }
//! ```
//!
//! Its service then answers the `Analyze` call with `UNIMPLEMENTED`, since that call is answered by
//! our engines and not by your strategy.

mod arguments;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;
mod library;
mod logging;
mod process;
mod serving;
mod signals;

pub use library::{Clock, parcheesi, santorini, tablut};
