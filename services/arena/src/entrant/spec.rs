use std::fmt;
use std::str::FromStr;

use turnwire_core::{Dialler, excerpt};
use turnwire_gateway::Address;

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

impl FromStr for PlayerSpec {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let address = |rest: &str| rest.trim_start_matches("//").trim_end_matches('/').parse();
        match text.trim().split_once(':') {
            None => Ok(Self::Engine(text.trim().to_owned())),
            Some(("grpc", rest)) => address(rest).map(Self::Grpc),
            Some(("tcp", rest)) => address(rest).map(Self::Dial),
            Some(("listen", rest)) => address(rest).map(Self::Listen),
            Some(("exec", command)) if !command.is_empty() => {
                Ok(Self::Exec(command.to_owned(), Dialler::Player))
            }
            Some(("exec-listen", command)) if !command.is_empty() => {
                Ok(Self::Exec(command.to_owned(), Dialler::Administrator))
            }
            Some(_) => Err(format!(
                "a player is an engine's name, grpc://HOST:PORT, tcp://HOST:PORT, listen://HOST:PORT, exec:COMMAND or \
                 exec-listen:COMMAND, not {}",
                excerpt(text)
            )),
        }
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
