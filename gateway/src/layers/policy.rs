//! The user's settings for the layers.

use std::time::Duration;

/// What the layers do when a player fails.
#[derive(Clone, Copy, Debug)]
pub struct FailurePolicy {
    /// The time within which a question must be answered, retries included.
    pub deadline: Option<Duration>,
    /// Whether the gateway answers by itself when the player fails. If not, that is an error.
    pub fallback: bool,
}
