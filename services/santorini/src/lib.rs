//! Santorini's engines, and `turnwire.santorini.v1` around them.
//!
//! This crate is internal, and any release may change it. Build on `turnwire` instead.

mod config;
mod look_ahead;
mod node;
mod placement;
mod player;
mod service;

use std::path::Path;
use std::sync::{Arc, LazyLock};

pub use config::{CONFIG_FILE, ConfigError};
pub use look_ahead::{LookAhead, Reading};
pub use node::Position;
use rand::seq::IndexedRandom;
pub use service::routes;
use turnwire_core::{Catalog, Effort, Entry, seeded};
use turnwire_santorini::{Move, Santorini, Situation};
use turnwire_search::{Level, Searcher, Weights};

use crate::player::Player;

/// Every engine, by name. With a configuration file at `config`, the default is `course`. That file
/// is read when `course` or `best` is first asked for, since no other engine uses it.
pub fn catalog(config: &Path) -> Catalog<Santorini> {
    let is_configured = config.exists();
    let path = config.to_owned();
    let loaded =
        Arc::new(LazyLock::new(move || LookAhead::load(&path).map_err(|error| error.to_string())));
    let look_ahead = move || LazyLock::force(&loaded).clone();

    let levels = Level::NAMED.map(|(name, level)| {
        if level == Level::Best && is_configured {
            let look_ahead = look_ahead.clone();
            Entry::on_demand(name, move || {
                Ok(Player { level, safe_turns: Some(look_ahead()?.turns) })
            })
        } else {
            Entry::new(name, Player { level, safe_turns: None })
        }
    });
    let others = [Entry::on_demand("course", look_ahead), Entry::new("random", random)];
    let entries = levels.into_iter().chain(others).collect();
    Catalog { default: if is_configured { "course" } else { "best" }, entries }
}

/// The search, with the built-in weights.
pub fn searcher() -> &'static Searcher<Position> {
    static SEARCHER: LazyLock<Searcher<Position>> = LazyLock::new(|| {
        Searcher::new(Weights::from_bytes(include_bytes!("weights.bin")).expect("the weights fit"))
    });
    &SEARCHER
}

fn random(situation: &Situation, effort: &Effort<'_>) -> Move {
    *situation.moves().choose(&mut seeded(effort.budget.seed)).unwrap_or(&Move::Stuck)
}

#[cfg(test)]
mod tests {
    turnwire_search::node_suite!(super::searcher());
}
