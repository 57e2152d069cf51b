//! Times as people write them, in flags and in files.

use std::time::Duration;

use turnwire_core::excerpt;

const YEAR: Duration = Duration::from_secs(365 * 24 * 3600);

/// Reads a time such as `100ms` or `1m 30s`. A bare number is seconds.
pub fn parse_duration(text: &str) -> Result<Duration, String> {
    let seconds =
        text.trim().parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    let time =
        seconds.or_else(|| humantime::parse_duration(text).ok()).filter(|time| *time <= YEAR);
    time.ok_or_else(|| {
        format!(
            "expected a time such as 100ms, 10s or 5m, of at most a year, found {}",
            excerpt(text)
        )
    })
}

/// Reads a time, or `none`.
pub fn parse_limit(text: &str) -> Result<Option<Duration>, String> {
    (text.trim() != "none").then(|| parse_duration(text)).transpose()
}
