//! The two programs of this crate, and all that only they need. None of it is stable.

mod command_line;
mod commands;
mod errors;
mod files;
mod flags;
mod game_facts;
mod games;
mod harness;
mod help;
mod output;
mod progress;
mod run;

pub use command_line::main;
pub use harness::main as harness_main;
