use std::time::Duration;

/// What one connection may cost us. `None` is no limit.
#[derive(Clone, Copy, Debug)]
pub struct ConnectionLimits {
    /// The longest message, in bytes.
    pub message_size: usize,
    /// From a message's first byte to its last.
    pub message_time: Option<Duration>,
    /// Between messages.
    pub idle_time: Option<Duration>,
    /// For the peer to take what we write.
    pub write_time: Option<Duration>,
}

impl ConnectionLimits {
    /// Only the size is limited, for a caller that keeps a clock of its own.
    pub const UNTIMED: Self =
        Self { message_size: 64 * 1024, message_time: None, idle_time: None, write_time: None };
}

impl Default for ConnectionLimits {
    fn default() -> Self {
        let [message_time, idle_time, write_time] =
            [30, 30 * 60, 30].map(|seconds| Some(Duration::from_secs(seconds)));
        Self { message_time, idle_time, write_time, ..Self::UNTIMED }
    }
}
