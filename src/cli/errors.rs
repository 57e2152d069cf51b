//! The errors that have an exit status of their own.

use std::fmt::Display;

/// The command was asked for something that makes no sense. Its exit status is 2.
#[derive(Debug, thiserror::Error)]
#[error("{message}")]
pub(super) struct UsageError {
    message: String,
}

impl UsageError {
    pub fn new(problem: impl Display) -> Self {
        Self { message: problem.to_string() }
    }
}

/// A check has failed, and its report has already said why. Its exit status is 1.
#[derive(Debug, thiserror::Error)]
#[error("failed")]
pub(super) struct CheckFailed;
