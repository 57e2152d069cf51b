//! The limits on one connection.

use std::time::Duration;

/// How much memory and time one connection may take. `None` is no limit.
#[derive(Clone, Copy, Debug)]
pub struct ConnectionLimits {
    /// The longest message, in bytes.
    pub message_size: usize,
    /// The longest time from a message's first byte to its last.
    pub message_time: Option<Duration>,
    /// The longest time between two messages.
    pub idle_time: Option<Duration>,
    /// The longest time that the peer may take to read what we write.
    pub write_time: Option<Duration>,
}

impl ConnectionLimits {
    /// Limits only the size, for a caller that has timeouts of its own.
    pub const UNTIMED: Self =
        Self { message_size: 64 * 1024, message_time: None, idle_time: None, write_time: None };
}

impl Default for ConnectionLimits {
    fn default() -> Self {
        Self {
            message_time: Some(Duration::from_secs(30)),
            idle_time: Some(Duration::from_secs(30 * 60)),
            write_time: Some(Duration::from_secs(30)),
            ..Self::UNTIMED
        }
    }
}
