//! Warns about time settings that are probably mistakes.

use std::time::Duration;

use tracing::warn;

/// Warns if the `limit` on a move is zero, or shorter than the time to think.
pub fn warn_of_odd_times(move_time: Option<Duration>, limit: Option<Duration>) {
    let Some(limit) = limit else { return };
    if limit.is_zero() {
        warn!("a limit of 0 leaves no time to answer; no limit is `none`");
    } else if let Some(move_time) = move_time
        && move_time > limit
    {
        warn!(
            "a move time of {move_time:?} is cut to the limit of {limit:?}; \
             a bare number is seconds"
        );
    }
}
