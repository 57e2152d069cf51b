use std::str::FromStr;

use anyhow::{Context, Result};
use tokio::net::TcpListener;
use tracing::{info, warn};
use turnwire_core::UnexpectedValue;
use turnwire_wire::{Address, bind};

/// An address to listen on, or `off`.
#[derive(Clone, Debug)]
pub(crate) struct Listen(pub Option<Address>);

impl FromStr for Listen {
    type Err = UnexpectedValue;

    fn from_str(text: &str) -> Result<Self, UnexpectedValue> {
        (!text.trim().eq_ignore_ascii_case("off")).then(|| text.parse()).transpose().map(Self)
    }
}

/// Opens a process's ports.
pub(crate) struct Ports<'a> {
    /// The host of each address that names none.
    pub host: &'a str,
    /// Whether a default port that is in use gives way to a free one. A process whose main port
    /// was moved is likely a second one beside the first, and should not fail over the rest.
    pub gives_way: bool,
}

impl Ports<'_> {
    /// Listens where `--flag` says, or on the `default` port.
    pub async fn open(
        &self,
        service: &str,
        game: Option<&str>,
        flag: &str,
        chosen: Option<Listen>,
        default: Option<u16>,
    ) -> Result<Option<TcpListener>> {
        let may_give_way = self.gives_way && chosen.is_none();
        let Some(address) = chosen.map_or(default.map(Address::port), |listen| listen.0) else {
            return Ok(None);
        };
        let listener = match bind(&address.or_host(self.host)).await {
            Err(error) if may_give_way && error.is_port_in_use() => {
                warn!(service, game, "{error}, with --{flag}. Taking a free port for now");
                bind(&Address::port(0).or_host(self.host)).await
            }
            result => result,
        };
        let listener = listener.with_context(|| format!("--{flag}"))?;
        info!(service, game, address = %listener.local_addr()?, "listening");
        Ok(Some(listener))
    }
}
