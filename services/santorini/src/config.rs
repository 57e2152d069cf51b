use std::path::{Path, PathBuf};

use serde_json::Value;
use turnwire_core::{excerpt, read_text};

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
            .and_then(|bytes| read_text(&bytes));
        text.and_then(|text| parse(&text))
            .map_err(|problem| ConfigError::Wrong(path.to_owned(), problem))
    }
}

fn parse(text: &str) -> Result<LookAhead, String> {
    const FORM: &str = r#"it must be like {"look-ahead": 2}"#;
    let keys: serde_json::Map<String, Value> =
        serde_json::from_str(text).map_err(|error| format!("{error}; {FORM}"))?;
    if let Some(key) = keys.keys().find(|key| !["look-ahead", "reading"].contains(&key.as_str())) {
        return Err(format!(
            r#"unknown key {}; the keys are "look-ahead" and "reading""#,
            excerpt(key)
        ));
    }
    let wrong = |key: &str, expected: &str| {
        format!(r#""{key}" must be {expected}, not {}"#, excerpt(keys[key].to_string()))
    };
    let turns = match keys.get("look-ahead").map(Value::as_u64) {
        Some(Some(turns @ 1..)) => turns.min(LONGEST_LOOK_AHEAD) as u8,
        Some(_) => return Err(wrong("look-ahead", "a whole number from 1")),
        None => return Err(format!(r#""look-ahead" is missing; {FORM}"#)),
    };
    let reading = match keys.get("reading").map(Value::as_str) {
        None | Some(Some("any-line")) => Reading::AnyLine,
        Some(Some("forced")) => Reading::Forced,
        Some(_) => return Err(wrong("reading", r#""any-line" or "forced""#)),
    };
    Ok(LookAhead { turns, reading })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_wrong_file_names_the_key() {
        assert_eq!(
            parse("{\r\n\"reading\": \"forced\",\r\n\"look-ahead\": 3}"),
            Ok(LookAhead { turns: 3, reading: Reading::Forced })
        );
        for (text, cause) in [
            (r#"{"look-ahead": 0}"#, r#""look-ahead" must be a whole number from 1, not '0'"#),
            (r#"{"look-ahead": "2"}"#, r#""look-ahead" must be a whole number"#),
            (r#"{"lookahead": 2}"#, "unknown key 'lookahead'"),
            (r#"{"look-ahead": 2, "reading": 1}"#, r#""reading" must be"#),
            ("{}", r#""look-ahead" is missing"#),
            ("", "look-ahead"),
        ] {
            assert!(parse(text).unwrap_err().contains(cause), "{text}");
        }
    }
}
