//! What the user asks of a training run.

use crate::cli::errors::UsageError;

pub(super) struct TrainingOptions {
    /// How many games to learn from, if not the game's default number.
    pub games: Option<u64>,
    pub seed: u64,
    pub threads: usize,
}

/// The error for a folder whose run was begun with other options, namely `original_flags`.
pub(super) fn options_mismatch(original_flags: &str) -> UsageError {
    UsageError::new(format!("its run has {original_flags}; give that, or another --out"))
}
