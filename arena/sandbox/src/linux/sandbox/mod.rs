//! The sandbox of one run: what it shows to each program, and how it starts them.

mod confined_start;
mod environment;
mod guarantees;
mod hidden;
mod run_folder;
mod shared;
mod snapshots;

pub use confined_start::Sandbox;
