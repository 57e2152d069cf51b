//! The course's configuration files: one JSON object, typed by a student.

use std::collections::BTreeMap;

use serde_json::{Map, Value};

use crate::{excerpt, explain_syntax, normalize_keyword};

/// Why a configuration file is not one JSON object.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum ConfigSyntaxError {
    /// The parser's message, with its likely cause.
    #[error("{0}")]
    NotAnObject(String),
    /// Two keys differ only in how they are spelled.
    #[error("the key {} is there twice", excerpt(.0))]
    RepeatedKey(String),
}

/// A configuration file's values as trimmed text, by their keys in lower case. So `2` and `" 2 "`
/// are the same value. Null is the empty text.
pub fn read_config(text: &str) -> Result<BTreeMap<String, String>, ConfigSyntaxError> {
    let object: Map<String, Value> = serde_json::from_str(text)
        .map_err(|error| ConfigSyntaxError::NotAnObject(explain_syntax(text, error)))?;
    let mut values = BTreeMap::new();
    for (key, value) in object {
        let key = normalize_keyword(&key);
        let value = match value {
            Value::Null => String::new(),
            Value::String(text) => text.trim().to_owned(),
            other => match other.as_f64() {
                // A float is printed without ".0", so 2.0 and 2 are the same.
                Some(number) => number.to_string(),
                None => other.to_string(),
            },
        };
        if values.insert(key.clone(), value).is_some() {
            return Err(ConfigSyntaxError::RepeatedKey(key));
        }
    }
    Ok(values)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn case_padding_and_quotes_around_numbers_make_no_difference() {
        let clean = read_config(r#"{"look-ahead": 2}"#);
        assert_eq!(clean.as_ref().unwrap()["look-ahead"], "2");
        for typed in [
            r#"{" Look-Ahead ": " 2 "}"#,
            r#"{"look_ahead": 2.0}"#,
            "{\r\n\t\"LOOK-AHEAD\": \"2\"\r\n}\r\n",
        ] {
            assert_eq!(read_config(typed), clean, "{typed}");
        }
    }

    #[test]
    fn an_ambiguous_or_malformed_file_names_the_cause() {
        assert!(
            read_config(r#"{"IP": "a", "ip": "b"}"#)
                .unwrap_err()
                .to_string()
                .contains("'ip' is there twice")
        );
        assert!(read_config("{“port”: 1}").unwrap_err().to_string().contains("curly quotes"));
    }
}
