//! The text by which a user names a player.

use std::fmt;
use std::path::Path;
use std::str::FromStr;

use turnwire_core::{Dialler, EngineSpec, EngineSpecError, UnexpectedValue, excerpt};
use turnwire_proto::GrpcAddress;
use turnwire_sandbox::Submission;
use turnwire_wire::Address;

/// A player, as it is named on the command line or in a tournament file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum PlayerSpec {
    /// One of our engines, by name, perhaps with options.
    Engine(EngineSpec),
    /// `grpc://HOST:PORT` or `grpcs://HOST:PORT`: a strategy service.
    Grpc(GrpcAddress),
    /// `tcp://HOST:PORT`: a legacy program that we dial.
    Dial(Address),
    /// `listen://HOST:PORT`: a legacy program that dials us.
    Listen(Address),
    /// `exec:COMMAND`, which dials us, or `exec-listen:COMMAND`, which we dial. We start either.
    Exec(String, Dialler),
    /// `exec-grpc:COMMAND`: a strategy service that we start.
    ExecGrpc(String),
}

/// Why some text is not a [`PlayerSpec`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum PlayerSpecError {
    /// What follows `grpc:`, `tcp:` or `listen:` is not an address.
    #[error(transparent)]
    InvalidAddress(#[from] UnexpectedValue),
    /// What follows an engine's name is not a list of options.
    #[error(transparent)]
    InvalidEngine(#[from] EngineSpecError),
    /// A strategy's command has no way to learn its port.
    #[error("an exec-grpc: command needs {{port}}, to learn where it must listen")]
    NoPortPlaceholder,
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
        "a player is an engine's name (or NAME:OPTION=VALUE), grpc://HOST:PORT, \
         grpcs://HOST:PORT, tcp://HOST:PORT, listen://HOST:PORT, exec:COMMAND, \
         exec-listen:COMMAND or exec-grpc:COMMAND, not {}",
        excerpt(.0)
    )]
    Unrecognised(String),
}

impl PlayerSpec {
    /// Whether it is a program that we start.
    pub fn is_started(&self) -> bool {
        self.command().is_some()
    }

    /// Its command, if it is a program that we start.
    pub fn command(&self) -> Option<&str> {
        match self {
            Self::Exec(command, _) | Self::ExecGrpc(command) => Some(command),
            _ => None,
        }
    }

    /// Whether it speaks the legacy protocol.
    pub fn is_legacy(&self) -> bool {
        matches!(self, Self::Dial(_) | Self::Listen(_) | Self::Exec(..))
    }

    /// Whether it is another process, which we do not start and so cannot confine.
    pub fn is_started_by_others(&self) -> bool {
        matches!(self, Self::Grpc(_) | Self::Dial(_) | Self::Listen(_))
    }

    /// The file of the token that we present to it, which no program may read.
    pub fn token_file(&self) -> Option<&Path> {
        match self {
            Self::Grpc(address) => address.token_file.as_deref(),
            _ => None,
        }
    }

    /// Its program, if we start it. That runs in `directory`.
    pub fn to_submission(&self, directory: &Path) -> Option<Submission> {
        Some(Submission { directory: directory.to_owned(), command: self.command()?.to_owned() })
    }
}

impl FromStr for PlayerSpec {
    type Err = PlayerSpecError;

    fn from_str(text: &str) -> Result<Self, PlayerSpecError> {
        let text = text.trim();
        if is_engine_name(text) {
            return Ok(Self::Engine(EngineSpec::named(text)));
        }

        let Some((prefix, rest)) = text.split_once(':') else { return Err(diagnose(text)) };
        match prefix.trim_end().to_lowercase().as_str() {
            "grpc" | "grpcs" => Ok(Self::Grpc(text.parse()?)),
            "tcp" => Ok(Self::Dial(parse_address(rest)?)),
            "listen" => Ok(Self::Listen(parse_address(rest)?)),
            "exec" if !rest.is_empty() => Ok(Self::Exec(rest.to_owned(), Dialler::Player)),
            "exec-listen" if !rest.is_empty() => {
                Ok(Self::Exec(rest.to_owned(), Dialler::Administrator))
            }
            "exec-grpc" if rest.contains("{port}") => Ok(Self::ExecGrpc(rest.to_owned())),
            "exec-grpc" => Err(PlayerSpecError::NoPortPlaceholder),
            name if is_engine_name(name) && rest.contains('=') => Ok(Self::Engine(text.parse()?)),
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
            Self::Engine(engine) => engine.fmt(f),
            Self::Grpc(address) => address.fmt(f),
            Self::Dial(address) => write!(f, "tcp://{address}"),
            Self::Listen(address) => write!(f, "listen://{address}"),
            Self::Exec(command, Dialler::Player) => write!(f, "exec:{command}"),
            Self::Exec(command, Dialler::Administrator) => write!(f, "exec-listen:{command}"),
            Self::ExecGrpc(command) => write!(f, "exec-grpc:{command}"),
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
            "a player is an engine's name (or NAME:OPTION=VALUE), grpc://HOST:PORT, \
             grpcs://HOST:PORT, \
             tcp://HOST:PORT, listen://HOST:PORT, exec:COMMAND, exec-listen:COMMAND or \
             exec-grpc:COMMAND, not 'exec:'"
        );
    }
}
