//! The two ways to space a message, in a protocol whose programs often read only one.

use std::fmt;
use std::str::FromStr;

use crate::UnexpectedValue;

/// How the tokens of a message are spaced.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Form {
    /// As the spec prints it, with a space between tokens.
    #[default]
    Spaced,
    /// With no space between tokens.
    Compact,
}

impl Form {
    /// The opposite form.
    #[must_use]
    pub fn other(self) -> Self {
        match self {
            Self::Spaced => Self::Compact,
            Self::Compact => Self::Spaced,
        }
    }
}

impl fmt::Display for Form {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Spaced => "spaced",
            Self::Compact => "compact",
        })
    }
}

/// The form that a user asks for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum FormSetting {
    /// Whichever the other program reads.
    #[default]
    Auto,
    /// Always this one.
    Fixed(Form),
}

impl FormSetting {
    /// The form that is asked for, or else `automatic`.
    pub fn or(self, automatic: Form) -> Form {
        match self {
            Self::Auto => automatic,
            Self::Fixed(form) => form,
        }
    }
}

impl FromStr for FormSetting {
    type Err = UnexpectedValue;

    fn from_str(text: &str) -> Result<Self, UnexpectedValue> {
        match text.trim().to_lowercase().as_str() {
            "auto" => Ok(Self::Auto),
            "spaced" => Ok(Self::Fixed(Form::Spaced)),
            "compact" => Ok(Self::Fixed(Form::Compact)),
            _ => Err(UnexpectedValue::new("auto, spaced or compact", text)),
        }
    }
}

impl fmt::Display for FormSetting {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Auto => f.write_str("auto"),
            Self::Fixed(form) => form.fmt(f),
        }
    }
}
