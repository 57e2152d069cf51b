//! The text by which a user names an engine and gives it options.

use std::fmt;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use crate::{NoHomeFolder, excerpt, expand_home, normalize_keyword};

const WEIGHTS_KEY: &str = "weights";

/// An engine's name and options, as in `best:weights=new.bin,contempt=0`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct EngineSpec {
    /// The name, in lowercase.
    pub name: String,
    /// What differs from the built-in engine of that name.
    pub options: EngineOptions,
}

/// What may be changed in an engine.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct EngineOptions {
    /// The file of its network.
    pub weights: Option<PathBuf>,
    /// The margins of its search. Only the engine knows which names there are.
    pub margins: Vec<Margin>,
}

/// A new value for one of a search's numbers.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Margin {
    /// The number's name, such as `futility-margin`.
    pub name: String,
    /// Its value.
    pub value: i32,
}

/// Why some text is not an [`EngineSpec`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs, reason = "each message documents its variant")]
pub enum EngineSpecError {
    #[error("an engine's option is NAME=VALUE, as in best:weights=FILE, not {}", excerpt(.0))]
    NoValue(String),
    #[error(
        "an engine's option is weights=FILE, or a margin with a whole number, not {}",
        excerpt(.0)
    )]
    NotANumber(String),
    #[error("the option {} is given twice", excerpt(.0))]
    Repeated(String),
    #[error(transparent)]
    NoHomeFolder(#[from] NoHomeFolder),
}

impl EngineSpec {
    /// The engine called `name`, with no options.
    pub fn named(name: &str) -> Self {
        Self { name: name.trim().to_lowercase(), options: EngineOptions::default() }
    }
}

impl EngineOptions {
    fn add(&mut self, option: &str) -> Result<(), EngineSpecError> {
        let pair = option.split_once('=').filter(|(_, value)| !value.trim().is_empty());
        let (key, value) = pair.ok_or_else(|| EngineSpecError::NoValue(option.to_owned()))?;
        let name = normalize_keyword(key);
        if self.has(&name) {
            return Err(EngineSpecError::Repeated(name));
        }

        if name == WEIGHTS_KEY {
            // A shell does not expand a `~` in the middle of a word.
            self.weights = Some(expand_home(Path::new(value.trim()), std::env::home_dir())?);
        } else {
            let value = value.trim().parse();
            let value = value.map_err(|_| EngineSpecError::NotANumber(option.to_owned()))?;
            self.margins.push(Margin { name, value });
        }
        Ok(())
    }

    fn has(&self, name: &str) -> bool {
        if name == WEIGHTS_KEY {
            return self.weights.is_some();
        }
        self.margins.iter().any(|margin| margin.name == name)
    }
}

impl FromStr for EngineSpec {
    type Err = EngineSpecError;

    fn from_str(text: &str) -> Result<Self, EngineSpecError> {
        let Some((name, options)) = text.split_once(':') else { return Ok(Self::named(text)) };
        let mut spec = Self::named(name);
        for option in split_options(options) {
            spec.options.add(&option)?;
        }
        Ok(spec)
    }
}

/// Splits at each comma that another `NAME=` follows, so that a file's name may have commas.
fn split_options(text: &str) -> Vec<String> {
    let mut options: Vec<String> = Vec::new();
    for piece in text.split(',') {
        match options.last_mut() {
            Some(last) if !piece.contains('=') => *last += &format!(",{piece}"),
            _ => options.push(piece.to_owned()),
        }
    }
    options
}

impl fmt::Display for EngineSpec {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.name)?;
        let mut separator = ':';
        if let Some(path) = &self.options.weights {
            write!(f, "{separator}{WEIGHTS_KEY}={}", path.display())?;
            separator = ',';
        }
        for Margin { name, value } in &self.options.margins {
            write!(f, "{separator}{name}={value}")?;
            separator = ',';
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keys_are_lenient_and_a_path_is_kept_as_typed() {
        let typed = r"Best: Futility_Margin = -5, Weights=C:\Nets\Run 1,2.bin,contempt=0";
        let spec: EngineSpec = typed.parse().unwrap();
        assert_eq!(spec.options.weights, Some(r"C:\Nets\Run 1,2.bin".into()));

        let written = spec.to_string();
        assert_eq!(written, r"best:weights=C:\Nets\Run 1,2.bin,futility-margin=-5,contempt=0");
        assert_eq!(written.parse(), Ok(spec));
    }

    #[test]
    fn a_wrong_option_is_quoted() {
        for (typed, expected) in [
            ("best:", "not ''"),
            ("best:weights=", "not 'weights='"),
            ("best:contempt=0,5", "a whole number, not 'contempt=0,5'"),
            ("best:weights=a,weights=b", "'weights' is given twice"),
        ] {
            let error = typed.parse::<EngineSpec>().unwrap_err().to_string();
            assert!(error.ends_with(expected), "{error}");
        }
    }
}
