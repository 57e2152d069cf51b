//! What a user's strategy shares with the commands that serve. It needs no `cli` feature.

pub(crate) mod flags;
pub(crate) mod port;
pub(crate) mod security;
pub(crate) mod strategy;
