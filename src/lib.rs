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
mod cli;
mod commands;
mod games;
mod harness;
mod library;
mod logging;
mod process;

pub use library::{Clock, parcheesi, santorini, tablut};
#[doc(hidden)]
pub use {cli::main, harness::main as harness_main};
