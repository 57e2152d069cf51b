//! The commands that serve until they are told to stop. `up` is the other three in one process.

mod arena;
mod gateway;
mod page;
mod per_game;
mod strategy;
mod up;

use std::path::Path;
use std::time::Duration;

use anyhow::Result;
use turnwire_core::{Catalog, NamedEngine, UnexpectedValue, excerpt, parse_duration};

pub use self::arena::ArenaCommand;
pub use self::gateway::GatewayCommand;
pub(super) use self::page::PageFlags;
use self::per_game::{Flag, PerGame};
pub use self::strategy::StrategyCommand;
pub use self::up::Up;
use crate::games::{Playable, each_game};
use crate::process::Usage;
use crate::serving::ServingFlags;

const METRICS_PORT: u16 = 9090;
const WATCH_PORT: u16 = 50050;

const MOVE_TIME: Flag<Duration> = Flag {
    name: "move-time",
    value_name: "TIME",
    help: "Its time to think, in place of --move-time",
    parse: parse_duration,
};
const ENGINE: Flag<String> = Flag {
    name: "engine",
    value_name: "NAME",
    help: "Its engine, in place of --engine",
    parse: engine_name,
};
const PLAYERS_PORT: Flag<u16> = Flag {
    name: "players-port",
    value_name: "PORT",
    help: "Put its table on the port that players insist on, and move its gateway up by 10000",
    parse: |port| port.trim().parse().map_err(|_| UnexpectedValue::new("a port", port)),
};

fn engine_name(text: &str) -> Result<String, UnexpectedValue> {
    Ok(text.trim().to_lowercase())
}

/// A game's engine and its name: its own choice, else the `shared` one if it has that, else its default.
fn house<G: Playable, F>(
    games: &PerGame<F>,
    shared: Option<&str>,
    catalog: &Catalog<G>,
) -> Result<NamedEngine<G>> {
    let shared = shared.filter(|name| catalog.has(name)).unwrap_or(catalog.default);
    let name = games.get::<G, _>(&ENGINE).unwrap_or_else(|| shared.to_owned());
    let engine = catalog.engine(&name).map_err(Usage::new)?;
    Ok(NamedEngine { name, engine })
}

fn require_engine(name: Option<&str>, config: &Path) -> Result<()> {
    let Some(name) = name else { return Ok(()) };
    each_game!(G => if G::catalog(config).has(name) { return Ok(()) });
    Err(Usage(format!("no game has an engine called {}", excerpt(name))).into())
}
