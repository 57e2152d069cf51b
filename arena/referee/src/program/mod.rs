//! Starts other people's programs, keeps their output, and ends them.
//!
//! A [`Program`] is a command and what we know of its ports. The run's [`Launcher`] starts it, and
//! each start gives a [`Process`] and a [`Connector`]. Nothing here is generic over the game:
//! [`GameFacts`] holds the few constants that are needed.

mod build;
mod command;
mod connector;
mod definition;
mod game_facts;
mod launcher;
mod log;
mod output;
mod player_start;
mod port_locks;
mod ports;
mod process;
mod script_encoding;

pub use build::{Build, BuildFailure};
pub(crate) use connector::Connector;
pub(crate) use definition::{Program, ProgramRole, Running, StartFailure};
pub(crate) use game_facts::GameFacts;
pub(crate) use launcher::{Launch, Launcher};
pub use log::log_path;
pub(crate) use output::EXCEPTION_SEPARATOR;
pub use process::without_output;
pub(crate) use process::{EXIT_TIMEOUT, FLUSH_TIMEOUT, LAST_OUTPUT_PREFIX, Process};
