//! The implementation for Linux.
//!
//! Each command has a *supervisor*: a helper process that starts it, reports how it ends, and kills
//! all its descendants once our end of their channel closes. That happens however we end.
//!
//! ```text
//! unconfined   turnwire ─ supervisor ─ sh
//! Landlock     turnwire ─ supervisor ─ confiner, which becomes sh
//! namespaces   turnwire ─ supervisor ─ init ─ confiner, which becomes sh
//! ```
//!
//! The code of the helpers is in `helpers`. Everything else runs in the referee's process, except
//! the small modules that both sides use.

mod channel;
mod children;
mod claim;
mod cores;
mod folders;
mod helpers;
mod netlink;
mod owner;
mod processes;
mod protocol;
mod sandbox;
mod tree;

pub use children::kill_rival;
pub use claim::Claim;
pub use helpers::run_as_helper;
pub use owner::{find_owner, is_started_by_us};
pub use sandbox::Sandbox;
pub use tree::{PrivateNetwork, ProcessTree, Started};
