//! The check of an administrator. We play every seat: first a fair game, and then games with one
//! illegal move each.
//!
//! `run` starts or reaches the administrator, as often as it takes. `endpoint` finds its ports, and
//! `connections` reads from them. `players` answers each message, and `game` follows one game and
//! gives its finding.

mod connections;
mod endpoint;
mod findings;
mod game;
mod players;
mod run;

pub use run::administrator;
