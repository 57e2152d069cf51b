use std::path::{Path, PathBuf};

use tracing::warn;
use turnwire_core::{excerpt, read_config, read_text};

use crate::{LookAhead, Reading};

/// The course's name for the file, in the working directory.
pub const CONFIG_FILE: &str = "strategy.config";

/// The board holds 100 blocks, so no game lasts this many more turns.
const LONGEST_LOOK_AHEAD: u64 = 52;

/// Why the configuration file gives no look-ahead.
#[derive(Debug, thiserror::Error)]
pub enum ConfigError {
    /// There is no file.
    #[error(r#"{0} is missing: the course's strategy reads its "look-ahead" there, as in {{"look-ahead": 2}}"#)]
    Missing(PathBuf),
    /// There is one, with this wrong.
    #[error("{0}: {1}")]
    Wrong(PathBuf, String),
}

impl LookAhead {
    /// Reads `{"look-ahead": n}`, with an optional `"reading"` of `"any-line"` or `"forced"`.
    pub fn load(path: &Path) -> Result<Self, ConfigError> {
        if !path.exists() {
            return Err(ConfigError::Missing(path.to_owned()));
        }
        let text = std::fs::read(path)
            .map_err(|error| error.to_string())
            .and_then(|bytes| read_text(&bytes).map_err(|error| error.to_string()));
        text.and_then(|text| parse(&text))
            .map_err(|problem| ConfigError::Wrong(path.to_owned(), problem))
    }
}

fn parse(text: &str) -> Result<LookAhead, String> {
    const FORM: &str = r#"it must be like {"look-ahead": 2}"#;
    let mut keys = read_config(text).map_err(|problem| format!("{problem}; {FORM}"))?;
    let turns = keys.remove("look-ahead");
    let reading = keys.remove("reading");
    let unknown_key = keys.keys().next().map(|key| {
        format!(r#"unknown key {}; the keys are "look-ahead" and "reading""#, excerpt(key))
    });

    let Some(turns) = turns else {
        return Err(unknown_key.unwrap_or_else(|| format!(r#""look-ahead" is missing; {FORM}"#)));
    };
    let Ok(turns @ 1..) = turns.parse::<u64>() else {
        return Err(format!(
            r#""look-ahead" must be a whole number from 1, not {}"#,
            excerpt(turns)
        ));
    };
    let reading = match reading.map(|word| word.to_lowercase().replace([' ', '_'], "-")).as_deref()
    {
        None | Some("" | "any-line") => Reading::AnyLine,
        Some("forced") => Reading::Forced,
        Some(other) => {
            return Err(format!(
                r#""reading" must be "any-line" or "forced", not {}"#,
                excerpt(other)
            ));
        }
    };
    // The file may be a student's own, with more keys for the student's player.
    if let Some(unknown_key) = unknown_key {
        warn!("the look-ahead's file has an {unknown_key}");
    }
    Ok(LookAhead { turns: turns.min(LONGEST_LOOK_AHEAD) as u8, reading })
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
            assert_eq!(parse(text), Ok(LookAhead { turns: 3, reading: Reading::Forced }));
        }
        let plain = LookAhead { turns: 1, reading: Reading::AnyLine };
        assert_eq!(parse(r#"{"look-ahead": 1, "reading": ""}"#), Ok(plain));
    }

    #[test]
    fn a_wrong_file_names_the_key() {
        for (text, cause) in [
            (r#"{"look-ahead": 0}"#, r#""look-ahead" must be a whole number from 1, not '0'"#),
            (r#"{"look-ahead": 2.5}"#, r#""look-ahead" must be a whole number"#),
            (r#"{"lookahead": 2}"#, "unknown key 'lookahead'"),
            (r#"{"look-ahead": 2, "reading": 1}"#, r#""reading" must be"#),
            ("{}", r#""look-ahead" is missing"#),
            ("", "look-ahead"),
        ] {
            assert!(parse(text).unwrap_err().contains(cause), "{text}");
        }
    }
}
