use std::fmt;
use std::str::FromStr;

use turnwire_core::{Dialler, excerpt};
use turnwire_wire::Address;

/// Who a player is, as a command or a tournament file says it.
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

impl PlayerSpec {
    /// Whether it is a program that we start.
    pub fn is_started(&self) -> bool {
        matches!(self, Self::Exec(..))
    }
}

impl FromStr for PlayerSpec {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let text = text.trim();
        let address = |rest: &str| {
            rest.trim_start_matches("//")
                .trim_end_matches('/')
                .parse::<Address>()
                .map_err(|error| error.to_string())
        };
        let Some((kind, rest)) = text.split_once(':') else {
            let is_name = text.chars().all(|letter| letter.is_alphanumeric() || letter == '-');
            return if is_name {
                Ok(Self::Engine(text.to_lowercase()))
            } else {
                Err(refusal(text))
            };
        };
        match kind.trim_end().to_lowercase().as_str() {
            "grpc" => address(rest).map(Self::Grpc),
            "tcp" => address(rest).map(Self::Dial),
            "listen" => address(rest).map(Self::Listen),
            "exec" if !rest.is_empty() => Ok(Self::Exec(rest.to_owned(), Dialler::Player)),
            "exec-listen" if !rest.is_empty() => {
                Ok(Self::Exec(rest.to_owned(), Dialler::Administrator))
            }
            _ => Err(refusal(text)),
        }
    }
}

/// Says what is missing from `text`, if it is plainly an address or a command.
fn refusal(text: &str) -> String {
    let found = excerpt(text);
    if text.parse::<Address>().is_ok() {
        format!("{found} is an address, and needs tcp://, listen:// or grpc:// before it")
    } else if text.contains(' ') || !text.contains(':') {
        format!(
            "{found} looks like a command, but exec: is missing before it. Quote the whole of it, as \
             in 'exec:python3 player.py {{port}}'"
        )
    } else {
        format!(
            "a player is an engine's name, grpc://HOST:PORT, tcp://HOST:PORT, listen://HOST:PORT, exec:COMMAND or \
             exec-listen:COMMAND, not {found}"
        )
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
