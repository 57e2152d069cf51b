use std::str::FromStr;
use std::time::Duration;

use clap::Args;
use clap::builder::{PossibleValuesParser, RangedU64ValueParser, TypedValueParser};
use turnwire_arena::{DEFAULT_STARTUP, Terms, parse_duration, parse_limit};
use turnwire_core::{Game, Opening, excerpt};
use turnwire_gateway::Address;

use crate::process::Usage;

pub(super) const STORE: &str = "turnwire.db";

pub(super) fn game() -> PossibleValuesParser {
    PossibleValuesParser::new(crate::games::names())
}

pub(super) fn opening() -> impl TypedValueParser<Value = Opening> {
    PossibleValuesParser::new(["standard", "varied"])
        .try_map(|name| serde_json::from_value(name.into()))
}

/// A number of threads or of games at once.
pub(super) fn few() -> RangedU64ValueParser<usize> {
    RangedU64ValueParser::new().range(1..=1024)
}

/// A time, or `none`.
#[derive(Clone, Copy, Debug)]
pub(super) struct Limit(pub Option<Duration>);

impl FromStr for Limit {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        parse_limit(text).map(Self)
    }
}

/// The seat called `role`, in any letter case, or the first.
pub(super) fn seat<G: Game>(role: Option<&str>) -> Result<usize, Usage> {
    let Some(role) = role else { return Ok(0) };
    G::seat(role).ok_or_else(|| {
        Usage(format!("a role in {} is {}, not {}", G::NAME, G::SEATS.join(" or "), excerpt(role)))
    })
}

/// `HOST:PORT`, `PORT`, or a `HOST` on `default_port`.
pub(super) fn server(text: &str, default_port: u16) -> Result<Address, Usage> {
    let bare_host = || format!("{}:{default_port}", text.trim()).parse();
    let is_ipv6 = text.parse::<std::net::Ipv6Addr>().is_ok();
    if is_ipv6 {
        bare_host()
    } else {
        text.parse().or_else(|problem| bare_host().map_err(|_| problem))
    }
    .map_err(Usage)
}

/// How a referee treats its players.
#[derive(Args)]
pub(super) struct Refereeing {
    /// When a player forfeits for not replying, or `none` [default: 10s; 60s for Tablut]
    #[arg(long, value_name = "TIME")]
    pub reply_limit: Option<Limit>,
    /// How long a player may take to start and connect
    #[arg(long, value_name = "TIME", default_value = "10s", value_parser = parse_duration)]
    pub startup: Duration,
}

impl Refereeing {
    pub fn terms<G: Game>(&self) -> Terms {
        let reply_limit = self.reply_limit.map_or(Some(G::REPLY_LIMIT), |limit| limit.0);
        Terms {
            reply_limit,
            startup: self.startup,
            nodes: None,
            threads: 1,
            opening: None,
            logs: None,
            keeps_messages: true,
        }
    }
}

impl Default for Refereeing {
    fn default() -> Self {
        Self { reply_limit: None, startup: DEFAULT_STARTUP }
    }
}
