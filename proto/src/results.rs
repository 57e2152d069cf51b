//! The generated code of `turnwire.results.v1`, by which an arena keeps a tournament's games.

crate::include_proto!("results");

/// The limit on a request. The games of a response may pass it by one game.
pub const MAX_MESSAGE_BYTES: usize = 16 << 20;
