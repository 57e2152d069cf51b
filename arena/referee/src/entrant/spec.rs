//! The text by which a user names a player.

use std::fmt;
use std::path::Path;
use std::str::FromStr;

use turnwire_core::{Dialler, UnexpectedValue, excerpt};
use turnwire_sandbox::Submission;
use turnwire_wire::Address;

/// A player, as it is named on the command line or in a tournament file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum PlayerSpec {
    /// One of our engines, by name.
    Engine(String),
    /// `grpc://HOST:PORT`: a strategy service.
    Grpc(Address),
    /// `tcp://HOST:PORT`: a legacy program that we dial.
    Dial(Address),
    /// `listen://HOST:PORT`: a legacy program that dials us.
    Listen(Address),
    /// `exec:COMMAND`, which dials us, or `exec-listen:COMMAND`, which we dial. We start either.
    Exec(String, Dialler),
}

/// Why some text is not a [`PlayerSpec`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum PlayerSpecError {
    /// What follows `grpc:`, `tcp:` or `listen:` is not an address.
    #[error(transparent)]
    InvalidAddress(#[from] UnexpectedValue),
    /// The text is an address, with nothing to say what kind of player is there.
    #[error("{} is an address, and needs tcp://, listen:// or grpc:// before it", excerpt(.0))]
    AddressWithoutPrefix(String),
    /// The text looks like a command, with no `exec:` before it.
    #[error(
        "{} looks like a command, but exec: is missing before it. Quote the whole of it, as \
         in 'exec:python3 player.py {{port}}'",
        excerpt(.0)
    )]
    CommandWithoutPrefix(String),
    /// The text is like no kind of player.
    #[error(
        "a player is an engine's name, grpc://HOST:PORT, tcp://HOST:PORT, listen://HOST:PORT, \
         exec:COMMAND or exec-listen:COMMAND, not {}",
        excerpt(.0)
    )]
    Unrecognised(String),
}

impl PlayerSpec {
    /// Whether it is a program that we start.
    pub fn is_started(&self) -> bool {
        matches!(self, Self::Exec(..))
    }

    /// Whether it is another process, which we do not start and so cannot confine.
    pub fn is_started_by_others(&self) -> bool {
        matches!(self, Self::Grpc(_) | Self::Dial(_) | Self::Listen(_))
    }

    /// Its program, if we start it. That runs in `directory`.
    pub fn to_submission(&self, directory: &Path) -> Option<Submission> {
        let Self::Exec(command, _) = self else { return None };
        Some(Submission { directory: directory.to_owned(), command: command.clone() })
    }
}

impl FromStr for PlayerSpec {
    type Err = PlayerSpecError;

    fn from_str(text: &str) -> Result<Self, PlayerSpecError> {
        let text = text.trim();
        if is_engine_name(text) {
            return Ok(Self::Engine(text.to_lowercase()));
        }

        let Some((prefix, rest)) = text.split_once(':') else { return Err(diagnose(text)) };
        match prefix.trim_end().to_lowercase().as_str() {
            "grpc" => Ok(Self::Grpc(parse_address(rest)?)),
            "tcp" => Ok(Self::Dial(parse_address(rest)?)),
            "listen" => Ok(Self::Listen(parse_address(rest)?)),
            "exec" if !rest.is_empty() => Ok(Self::Exec(rest.to_owned(), Dialler::Player)),
            "exec-listen" if !rest.is_empty() => {
                Ok(Self::Exec(rest.to_owned(), Dialler::Administrator))
            }
            _ => Err(diagnose(text)),
        }
    }
}

fn is_engine_name(text: &str) -> bool {
    text.chars().all(|character| character.is_alphanumeric() || character == '-')
}

/// Parses the part of a URL that follows its colon.
fn parse_address(text: &str) -> Result<Address, UnexpectedValue> {
    text.trim_start_matches("//").trim_end_matches('/').parse()
}

/// Guesses what the user meant by `text`, which has no valid prefix.
fn diagnose(text: &str) -> PlayerSpecError {
    if text.parse::<Address>().is_ok() {
        PlayerSpecError::AddressWithoutPrefix(text.to_owned())
    } else if text.contains(' ') || !text.contains(':') {
        PlayerSpecError::CommandWithoutPrefix(text.to_owned())
    } else {
        PlayerSpecError::Unrecognised(text.to_owned())
    }
}

impl fmt::Display for PlayerSpec {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Engine(name) => f.write_str(name),
            Self::Grpc(address) => write!(f, "grpc://{address}"),
            Self::Dial(address) => write!(f, "tcp://{address}"),
            Self::Listen(address) => write!(f, "listen://{address}"),
            Self::Exec(command, Dialler::Player) => write!(f, "exec:{command}"),
            Self::Exec(command, Dialler::Administrator) => write!(f, "exec-listen:{command}"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_missing_prefix_is_explained() {
        let message = |text: &str| text.parse::<PlayerSpec>().unwrap_err().to_string();
        assert_eq!(
            message("example:9"),
            "'example:9' is an address, and needs tcp://, listen:// or grpc:// before it"
        );
        assert_eq!(
            message("./bot"),
            "'./bot' looks like a command, but exec: is missing before it. \
             Quote the whole of it, as in 'exec:python3 player.py {port}'"
        );
        assert_eq!(
            message("exec:"),
            "a player is an engine's name, grpc://HOST:PORT, tcp://HOST:PORT, \
             listen://HOST:PORT, exec:COMMAND or exec-listen:COMMAND, not 'exec:'"
        );
    }
}
