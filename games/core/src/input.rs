//! Values as people type them, in flags and in files.

use std::path::{Path, PathBuf};
use std::time::Duration;

use crate::excerpt;

const YEAR: Duration = Duration::from_secs(365 * 24 * 3600);

/// A value that is not of the expected kind.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("expected {expected}, found {}{advice}", excerpt(found))]
pub struct UnexpectedValue {
    expected: &'static str,
    found: String,
    advice: &'static str,
}

impl UnexpectedValue {
    /// Says that `found` stands where `expected` should.
    pub fn new(expected: &'static str, found: &str) -> Self {
        Self { expected, found: found.to_owned(), advice: "" }
    }
}

/// A path begins with `~`, and the user has no home folder.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("~ stands for the home folder, and there is none")]
pub struct NoHomeFolder;

/// One spelling of a keyword: `round-robin` for `Round Robin`, and `move-time` for `MOVE_TIME`.
pub fn normalize_keyword(text: &str) -> String {
    text.trim().to_lowercase().replace([' ', '_'], "-")
}

/// `path` with a leading `~` replaced by `home`, as a shell would have done.
pub fn expand_home(path: &Path, home: Option<PathBuf>) -> Result<PathBuf, NoHomeFolder> {
    match path.strip_prefix("~") {
        Ok(rest) => Ok(home.ok_or(NoHomeFolder)?.join(rest)),
        Err(_) => Ok(path.to_owned()),
    }
}

/// Reads a time such as `100ms` or `1m 30s`. A bare number is seconds.
pub fn parse_duration(text: &str) -> Result<Duration, UnexpectedValue> {
    let lowercase = text.trim().to_lowercase();
    let duration = match lowercase.parse() {
        Ok(seconds) => Duration::try_from_secs_f64(seconds).ok(),
        Err(_) => humantime::parse_duration(&lowercase).ok(),
    };
    if let Some(duration) = duration
        && duration <= YEAR
    {
        return Ok(duration);
    }
    let mut error =
        UnexpectedValue::new("a time such as 100ms, 10s or 5m, of at most a year", text);
    if text.contains(',') {
        error.advice = "; write a fraction with a point, as in 0.5";
    }
    Err(error)
}

/// Reads a time, or `none` for no limit.
pub fn parse_limit(text: &str) -> Result<Option<Duration>, UnexpectedValue> {
    if text.trim().eq_ignore_ascii_case("none") {
        return Ok(None);
    }
    parse_duration(text).map(Some)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_time_may_be_written_in_several_ways() {
        for typed in ["90", " 90.0 ", "90S", "1m 30s", "90000ms"] {
            assert_eq!(parse_duration(typed), Ok(Duration::from_secs(90)), "{typed}");
        }
        assert_eq!(parse_limit(" None"), Ok(None));
    }

    #[test]
    fn a_wrong_time_is_quoted_and_a_decimal_comma_is_explained() {
        for typed in ["soon", "-1", "nan", "inf", "1e300", "2 years"] {
            let error = parse_duration(typed).unwrap_err().to_string();
            assert!(error.ends_with(&format!("found '{typed}'")), "{error}");
        }
        assert!(parse_duration("0,5").unwrap_err().to_string().ends_with("as in 0.5"));
    }

    #[test]
    fn only_a_whole_tilde_is_the_home_folder() {
        let expand = |path: &str| expand_home(Path::new(path), Some("home".into())).unwrap();
        assert_eq!(expand("~/games"), Path::new("home/games"));
        assert_eq!(expand("~ada/games"), Path::new("~ada/games"));
        assert_eq!(expand_home(Path::new("~"), None), Err(NoHomeFolder));
    }
}
