//! Parsers and defaults for the values of flags.

use std::net::Ipv6Addr;
use std::str::FromStr;
use std::time::Duration;

use clap::builder::PossibleValuesParser;
use turnwire_core::{UnexpectedValue, parse_limit};
use turnwire_wire::Address;

use crate::cli::errors::UsageError;
use crate::cli::games::game_names;

/// The file that games are kept in, unless `--store` names another.
pub(crate) const DEFAULT_STORE: &str = "turnwire.db";

/// Accepts the name of a game.
pub(crate) fn game_parser() -> PossibleValuesParser {
    PossibleValuesParser::new(game_names())
}

/// A time, or `none` for no limit.
#[derive(Clone, Copy, Debug)]
pub(crate) struct TimeLimit(Option<Duration>);

impl TimeLimit {
    /// The limit as a duration. `None` means that there is no limit.
    pub fn duration(self) -> Option<Duration> {
        self.0
    }
}

impl FromStr for TimeLimit {
    type Err = UnexpectedValue;

    fn from_str(text: &str) -> Result<Self, UnexpectedValue> {
        parse_limit(text).map(Self)
    }
}

/// Reads `HOST:PORT`, `PORT`, or a bare `HOST`, which gets `default_port`.
pub(crate) fn parse_server_address(text: &str, default_port: u16) -> Result<Address, UsageError> {
    let as_bare_host = format!("{}:{default_port}", text.trim()).parse::<Address>();

    // The last group of an IPv6 address would be mistaken for a port.
    if text.parse::<Ipv6Addr>().is_ok() {
        return as_bare_host.map_err(UsageError::new);
    }
    match text.parse::<Address>() {
        Ok(address) => Ok(address),
        Err(problem) => as_bare_host.map_err(|_| UsageError::new(problem)),
    }
}
