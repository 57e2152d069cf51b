//! Turnwire puts gRPC strategies on the legacy wires of three board games. It is mostly a command.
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

mod arguments;
#[cfg(feature = "cli")]
mod cli;
#[cfg(feature = "cli")]
mod commands;
#[cfg(feature = "cli")]
mod games;
#[cfg(feature = "cli")]
mod harness;
mod library;
mod logging;
mod process;
mod serving;

pub use library::{Clock, parcheesi, santorini, tablut};
#[cfg(feature = "cli")]
#[doc(hidden)]
pub use {cli::main, harness::main as harness_main};
