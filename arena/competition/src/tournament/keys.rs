//! The keys that a tournament file may have, and how they are read from its TOML.

use std::num::NonZeroU16;
use std::ops::Range;
use std::path::PathBuf;

use serde::Deserialize;
use toml::Spanned;
use toml::de::{DeTable, DeValue};
use turnwire_core::{FormSetting, Opening, explain_syntax, normalize_keyword};
use turnwire_sandbox::Size;

use super::format::Format;
use super::values::{Parsed, Switch, TimeSpan};

/// The keys at the top of the file. A `Spanned` value knows where it is, for error messages.
#[derive(Deserialize)]
#[serde(rename_all = "kebab-case", deny_unknown_fields)]
pub(super) struct TournamentKeys {
    pub name: Option<Parsed<String>>,
    pub game: Spanned<String>,
    #[serde(default)]
    pub format: Parsed<Format>,
    /// How many games each group of entrants plays.
    pub games: Option<Spanned<Parsed<u64>>>,
    #[serde(default)]
    pub seed: Parsed<u64>,
    pub move_time: Option<TimeSpan>,
    /// A time, or `none`.
    pub reply_limit: Option<Spanned<Parsed<String>>>,
    pub startup: Option<TimeSpan>,
    pub nodes: Option<Parsed<u64>>,
    pub openings: Option<Parsed<Opening>>,
    pub sandbox: Option<Switch>,
    pub memory_limit: Option<Parsed<Size>>,
    pub process_limit: Option<Parsed<NonZeroU16>>,
    pub core_limit: Option<Parsed<NonZeroU16>>,
    pub disk_limit: Option<Parsed<Size>>,
    #[serde(default)]
    pub read_only: Vec<PathBuf>,
    #[serde(default, rename = "entrant")]
    pub entrants: Vec<EntrantKeys>,
}

/// The keys of one `[[entrant]]` table.
#[derive(Deserialize)]
#[serde(rename_all = "kebab-case", deny_unknown_fields)]
pub(super) struct EntrantKeys {
    pub name: Spanned<String>,
    pub player: Spanned<String>,
    pub directory: Option<Spanned<PathBuf>>,
    pub port: Option<Parsed<NonZeroU16>>,
    pub move_time: Option<TimeSpan>,
    pub xml: Option<Parsed<FormSetting>>,
}

/// Why the keys cannot be read.
pub(super) struct ParseError {
    /// The bytes of the file that are wrong, if they are known.
    pub span: Option<Range<usize>>,
    pub message: String,
}

impl TournamentKeys {
    pub fn parse(text: &str) -> Result<Self, ParseError> {
        let mut table = DeTable::parse(text).map_err(|error| ParseError {
            span: error.span(),
            message: explain_syntax(text, error.message()),
        })?;
        normalize_keys(table.get_mut())?;
        Self::deserialize(toml::Deserializer::from(table))
            .map_err(|error| ParseError { span: error.span(), message: error.message().to_owned() })
    }
}

/// Gives each key its usual spelling, so that `Move_Time` is read as `move-time`.
fn normalize_keys(table: &mut DeTable<'_>) -> Result<(), ParseError> {
    let entries = std::mem::take(table);
    for (mut key, mut value) in entries {
        if let DeValue::Array(items) = value.get_mut() {
            for item in items.iter_mut() {
                if let DeValue::Table(inner) = item.get_mut() {
                    normalize_keys(inner)?;
                }
            }
        }

        *key.get_mut() = normalize_keyword(key.get_ref()).into();
        let span = key.span();
        let earlier_value = table.insert(key, value);
        if earlier_value.is_some() {
            let message = "this key is there twice".to_owned();
            return Err(ParseError { span: Some(span), message });
        }
    }
    Ok(())
}
