//! The functions that answer requests. `server` says which path leads to which.

pub(crate) mod board;
pub(crate) mod files;
pub(crate) mod games;
pub(crate) mod lists;
pub(crate) mod paste;
pub(crate) mod player_review;
pub(crate) mod seats;
pub(crate) mod tournaments;
