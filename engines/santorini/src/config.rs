//! Reads the course's configuration file, which sets the look-ahead.

use std::io;
use std::path::{Path, PathBuf};

use tracing::warn;
use turnwire_core::{
    ConfigSyntaxError, NotText, excerpt, normalize_keyword, read_config, read_text,
};

use crate::{LookAhead, Reading};

/// The course's name for the file, in the working directory.
pub const CONFIG_FILE: &str = "strategy.config";

/// A correct file, to show in error messages.
const EXAMPLE: &str = r#"{"look-ahead": 2}"#;

/// The board holds 100 blocks, so no game lasts this many more turns.
const MAX_LOOK_AHEAD: u64 = 52;

/// Why the configuration file gives no look-ahead.
#[derive(Debug, thiserror::Error)]
pub enum ConfigError {
    /// There is no file at this path.
    #[error(
        "{0} is missing: the course's strategy reads its \"look-ahead\" there, as in {EXAMPLE}"
    )]
    Missing(PathBuf),
    /// The file exists, but cannot be used.
    #[error("{path}: {problem}")]
    Invalid {
        /// Where the file is.
        path: PathBuf,
        /// What is wrong with it.
        problem: ConfigProblem,
    },
}

/// What is wrong with a configuration file that exists.
#[derive(Debug, thiserror::Error)]
pub enum ConfigProblem {
    /// The file cannot be read.
    #[error(transparent)]
    Unreadable(#[from] io::Error),
    /// Its bytes are not text.
    #[error(transparent)]
    NotText(#[from] NotText),
    /// Its text is not a JSON object with distinct keys.
    #[error("{0}; it must be like {EXAMPLE}")]
    Syntax(ConfigSyntaxError),
    /// It has this key, which means nothing here.
    #[error(r#"unknown key {}; the keys are "look-ahead" and "reading""#, excerpt(.0))]
    UnknownKey(String),
    /// It has no `look-ahead`.
    #[error(r#""look-ahead" is missing; it must be like {EXAMPLE}"#)]
    MissingLookAhead,
    /// Its `look-ahead` has this value, which is not a number of turns.
    #[error(r#""look-ahead" must be a whole number from 1, not {}"#, excerpt(.0))]
    InvalidLookAhead(String),
    /// Its `reading` has this value, which names no [`Reading`].
    #[error(r#""reading" must be "any-line" or "forced", not {}"#, excerpt(.0))]
    InvalidReading(String),
}

impl LookAhead {
    /// Reads `{"look-ahead": n}`, with an optional `"reading"` of `"any-line"` or `"forced"`.
    pub fn load(path: &Path) -> Result<Self, ConfigError> {
        if !path.exists() {
            return Err(ConfigError::Missing(path.to_owned()));
        }
        read_file(path).map_err(|problem| ConfigError::Invalid { path: path.to_owned(), problem })
    }
}

fn read_file(path: &Path) -> Result<LookAhead, ConfigProblem> {
    let bytes = std::fs::read(path)?;
    let text = read_text(&bytes)?;
    parse(&text)
}

fn parse(text: &str) -> Result<LookAhead, ConfigProblem> {
    let mut values = read_config(text).map_err(ConfigProblem::Syntax)?;
    let turns = values.remove("look-ahead");
    let reading = values.remove("reading").unwrap_or_default();
    let unknown_key = values.into_keys().next().map(ConfigProblem::UnknownKey);

    let Some(turns) = turns else {
        // An unknown key is probably a misspelling of the missing one.
        return Err(unknown_key.unwrap_or(ConfigProblem::MissingLookAhead));
    };
    let look_ahead = LookAhead { turns: parse_turns(&turns)?, reading: parse_reading(&reading)? };

    // The file may be a student's own, with more keys for the student's player.
    if let Some(unknown_key) = unknown_key {
        warn!("the look-ahead's file has an {unknown_key}");
    }
    Ok(look_ahead)
}

fn parse_turns(text: &str) -> Result<u8, ConfigProblem> {
    match text.parse::<u64>() {
        Ok(0) | Err(_) => Err(ConfigProblem::InvalidLookAhead(text.to_owned())),
        Ok(turns) => Ok(turns.min(MAX_LOOK_AHEAD) as u8),
    }
}

fn parse_reading(text: &str) -> Result<Reading, ConfigProblem> {
    let keyword = normalize_keyword(text);
    match keyword.as_str() {
        "" | "any-line" => Ok(Reading::AnyLine),
        "forced" => Ok(Reading::Forced),
        _ => Err(ConfigProblem::InvalidReading(keyword)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_file_may_be_typed_in_many_ways() {
        for text in [
            "{\r\n\"reading\": \"forced\",\r\n\"look-ahead\": 3}",
            r#"{"Look-Ahead": " 3", "reading": "Forced ", "name": "Ada"}"#,
        ] {
            assert_eq!(parse(text).unwrap(), LookAhead { turns: 3, reading: Reading::Forced });
        }
        let with_empty_reading = parse(r#"{"look-ahead": 1, "reading": ""}"#).unwrap();
        assert_eq!(with_empty_reading, LookAhead { turns: 1, reading: Reading::AnyLine });
    }

    #[test]
    fn an_error_names_the_key() {
        for (text, expected) in [
            (r#"{"look-ahead": 0}"#, r#""look-ahead" must be a whole number from 1, not '0'"#),
            (r#"{"look-ahead": 2.5}"#, r#""look-ahead" must be a whole number"#),
            (r#"{"lookahead": 2}"#, "unknown key 'lookahead'"),
            (r#"{"look-ahead": 2, "reading": 1}"#, r#""reading" must be"#),
            ("{}", r#""look-ahead" is missing"#),
            ("", "look-ahead"),
        ] {
            let message = parse(text).unwrap_err().to_string();
            assert!(message.contains(expected), "{text}");
        }
    }
}
