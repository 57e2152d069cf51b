//! Times as people write them, in flags and in files.

use std::time::Duration;

use tracing::warn;
use turnwire_core::excerpt;

const YEAR: Duration = Duration::from_secs(365 * 24 * 3600);

/// Reads a time such as `100ms` or `1m 30s`. A bare number is seconds.
pub fn parse_duration(text: &str) -> Result<Duration, String> {
    let plain = text.trim().to_lowercase();
    let seconds = plain.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    let time =
        seconds.or_else(|| humantime::parse_duration(&plain).ok()).filter(|time| *time <= YEAR);
    time.ok_or_else(|| {
        let advice =
            if text.contains(',') { "; write a fraction with a point, as in 0.5" } else { "" };
        format!(
            "expected a time such as 100ms, 10s or 5m, of at most a year, found {}{advice}",
            excerpt(text)
        )
    })
}

/// Reads a time, or `none`.
pub fn parse_limit(text: &str) -> Result<Option<Duration>, String> {
    (!text.trim().eq_ignore_ascii_case("none")).then(|| parse_duration(text)).transpose()
}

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
