//! Opens a port to listen on, where a flag or a default says.

use std::str::FromStr;

use anyhow::{Context, Result};
use tokio::net::TcpListener;
use tracing::{info, warn};
use turnwire_core::UnexpectedValue;
use turnwire_wire::{Address, SocketError, bind};

/// The value of a flag that says where to listen.
#[derive(Clone, Debug)]
pub(crate) enum Listen {
    At(Address),
    Off,
}

impl FromStr for Listen {
    type Err = UnexpectedValue;

    fn from_str(text: &str) -> Result<Self, UnexpectedValue> {
        if text.trim().eq_ignore_ascii_case("off") {
            return Ok(Self::Off);
        }
        text.parse().map(Self::At)
    }
}

/// What to do when another program already listens on a default port. A default port that the
/// system reserves is always replaced, since the user has no program to stop.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum IfBusy {
    Fail,
    UseFreePort,
}

impl IfBusy {
    /// Whether a default port that failed with `error` is replaced by a free one.
    fn allows_free_port(self, error: &SocketError) -> bool {
        error.is_port_reserved() || (error.is_port_in_use() && self == Self::UseFreePort)
    }
}

/// A port that a service wants to listen on.
pub(crate) struct Port<'a> {
    /// The service's name in the log.
    pub service: &'a str,
    /// The game's name in the log, if the service is for one game.
    pub game: Option<&'a str>,
    /// The flag that chooses the address, without its dashes.
    pub flag: &'a str,
    pub flag_value: Option<Listen>,
    /// The host to listen on if the address names none.
    pub default_host: &'a str,
    /// The port to listen on if the flag is absent. With `None`, the service is off by default.
    pub default_port: Option<u16>,
    /// This applies only to the default port. A busy port that the flag chose is always an error.
    pub if_default_is_busy: IfBusy,
}

impl Port<'_> {
    /// Starts to listen, and logs where. Returns `None` if the service is off.
    pub async fn open(self) -> Result<Option<TcpListener>> {
        let Self { service, game, flag, .. } = self;
        let is_default = self.flag_value.is_none();
        let address = match (self.flag_value, self.default_port) {
            (Some(Listen::At(address)), _) => address,
            (None, Some(port)) => Address::port(port),
            (Some(Listen::Off), _) | (None, None) => return Ok(None),
        };

        let bound = match bind(&address.or_host(self.default_host)).await {
            Err(error) if is_default && self.if_default_is_busy.allows_free_port(&error) => {
                warn!(service, game, "{error}, with --{flag}. Taking a free port for now");
                bind(&Address::port(0).or_host(self.default_host)).await
            }
            result => result,
        };
        let listener = bound.with_context(|| format!("--{flag}"))?;

        info!(service, game, address = %listener.local_addr()?, "listening");
        Ok(Some(listener))
    }
}
