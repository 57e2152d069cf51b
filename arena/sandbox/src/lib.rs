//! Starts other people's programs, confines them, and ends every process that they start.
//!
//! A [`ProcessTree`] is one running command. [`ProcessTree::start`] runs it with our own rights,
//! and a [`Sandbox`] runs it confined. [`find_owner`] tells whose a socket is.
//!
//! On Linux the work is done by helper processes, which are our own executable under other names.
//! So `main` must call [`run_as_helper`] before anything else.
//!
//! This crate is internal, and any release may change it. Build on `turnwire` instead.

mod limits;
#[cfg(target_os = "linux")]
mod linux;
mod options;
#[cfg(not(target_os = "linux"))]
mod other_systems;
mod outcomes;
mod size;

pub use limits::{Limits, Violation};
#[cfg(target_os = "linux")]
use linux as system;
pub use options::{SandboxOptions, SeatPorts, Submission};
#[cfg(not(target_os = "linux"))]
use other_systems as system;
pub use outcomes::{Guarantee, Owner, SandboxError, Socket, StartError, TreeId};
pub use size::{Size, SizeError};
pub use system::{
    Claim, PrivateNetwork, ProcessTree, Sandbox, Started, find_owner, is_started_by_us, kill_rival,
    run_as_helper,
};
