//! Times as people write them, in flags and in files.

use std::time::Duration;

use tracing::warn;

/// Warns of a time to think, or a limit on a move, that is probably not what was meant.
pub fn warn_of_odd_times(move_time: Option<Duration>, limit: Option<Duration>) {
    match (move_time, limit) {
        (_, Some(Duration::ZERO)) => {
            warn!("a limit of 0 leaves no time to answer; no limit is `none`")
        }
        (Some(move_time), Some(limit)) if move_time > limit => {
            warn!(
                "a move time of {move_time:?} is cut to the limit of {limit:?}; a bare number is seconds"
            )
        }
        _ => {}
    }
}
