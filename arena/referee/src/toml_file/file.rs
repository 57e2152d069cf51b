//! A TOML file's text, and the errors that point into it.

use std::fmt::Display;
use std::fs;
use std::ops::Range;
use std::path::Path;

use serde::de::DeserializeOwned;
use toml::Spanned;
use toml::de::{DeTable, DeValue};
use turnwire_core::{excerpt, explain_syntax, normalize_keyword, printable, read_text};

use crate::ArenaError;

const MAX_FILE_BYTES: u64 = 1 << 20;

/// A TOML file whose keys may be in any letter case.
pub struct TomlFile {
    /// What errors call it.
    name: String,
    text: String,
}

impl TomlFile {
    /// Reads the file at `path`. Errors call it `name`.
    pub fn read(path: &Path, name: impl Display) -> Result<Self, ArenaError> {
        let mut file = Self::from_text(name, String::new());
        if fs::metadata(path).is_ok_and(|metadata| metadata.len() > MAX_FILE_BYTES) {
            return Err(file.error("the file is larger than the limit of 1 MiB"));
        }
        let bytes = fs::read(path).map_err(|error| file.error(error))?;
        file.text = read_text(&bytes).map_err(|error| file.error(error))?;
        Ok(file)
    }

    /// A file that is not on the disk.
    pub fn from_text(name: impl Display, text: String) -> Self {
        Self { name: name.to_string(), text }
    }

    /// Its keys. An error names the line and the key.
    pub fn parse<T: DeserializeOwned>(&self) -> Result<T, ArenaError> {
        let mut table = DeTable::parse(&self.text).map_err(|error| {
            self.error_in_span(error.span(), &explain_syntax(&self.text, error.message()))
        })?;
        self.normalize_keys(table.get_mut())?;
        T::deserialize(toml::Deserializer::from(table))
            .map_err(|error| self.error_in_span(error.span(), error.message()))
    }

    /// An error about the file as a whole.
    pub fn error(&self, problem: impl Display) -> ArenaError {
        self.error_in_span(None, &problem.to_string())
    }

    /// An error that quotes the line on which `value` is.
    pub fn error_at<T>(&self, value: &Spanned<T>, problem: impl Display) -> ArenaError {
        self.error_in_span(Some(value.span()), &problem.to_string())
    }

    fn error_in_span(&self, span: Option<Range<usize>>, problem: &str) -> ArenaError {
        let location = match span {
            // A key that is missing from the top of the file has the span 0..0, and no line.
            Some(span) if span.end > 0 => {
                let bytes_before = self.text.bytes().take(span.start);
                let line_index = bytes_before.filter(|&byte| byte == b'\n').count();
                let line = self.text.lines().nth(line_index).unwrap_or_default();
                format!(", line {}, at {}", line_index + 1, excerpt(line.trim()))
            }
            _ => String::new(),
        };
        ArenaError::Usage(format!("{}{location}: {}", self.name, printable(problem)))
    }

    /// Gives each key its usual spelling, so that `Move_Time` is read as `move-time`.
    fn normalize_keys(&self, table: &mut DeTable<'_>) -> Result<(), ArenaError> {
        for (mut key, mut value) in std::mem::take(table) {
            self.normalize_keys_inside(value.get_mut())?;

            *key.get_mut() = normalize_keyword(key.get_ref()).into();
            let span = key.span();
            let earlier_value = table.insert(key, value);
            if earlier_value.is_some() {
                return Err(self.error_in_span(Some(span), "this key is there twice"));
            }
        }
        Ok(())
    }

    fn normalize_keys_inside(&self, value: &mut DeValue<'_>) -> Result<(), ArenaError> {
        match value {
            DeValue::Table(table) => self.normalize_keys(table),
            DeValue::Array(items) => {
                items.iter_mut().try_for_each(|item| self.normalize_keys_inside(item.get_mut()))
            }
            _ => Ok(()),
        }
    }
}
