//! Turnwire is mostly a command. As a library it has only what the Tablut spec asks for: a client
//! and a converter, in [`tablut`].

mod cli;
mod commands;
mod games;
mod harness;
mod logging;
mod process;
pub mod tablut;
mod variables;

#[doc(hidden)]
pub use {cli::main, harness::main as harness_main};
