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
use std::sync::LazyLock;

pub use config::{CONFIG_FILE, ConfigError};
pub use look_ahead::{LookAhead, Reading};
pub use node::Position;
use rand::seq::IndexedRandom;
pub use service::routes;
use turnwire_core::{Catalog, Effort, Entry, seeded};
use turnwire_santorini::{Move, Santorini, Situation};
use turnwire_search::{Level, Searcher, Weights};

/// Every engine, by name. With a configuration file at `config`, the default is `course`.
pub fn catalog(config: &Path) -> Result<Catalog<Santorini>, ConfigError> {
    let (look_ahead, course) = match LookAhead::load(config) {
        Ok(look_ahead) => (Some(look_ahead), Entry::new("course", look_ahead)),
        Err(missing @ ConfigError::Missing(_)) => {
            (None, Entry::unavailable("course", missing.to_string()))
        }
        Err(wrong) => return Err(wrong),
    };
    let levels = Level::NAMED.map(|(name, level)| {
        let promise = look_ahead.filter(|_| level == Level::Best);
        Entry::new(name, player::Player { level, safe_turns: promise.map(|promise| promise.turns) })
    });
    let entries = levels.into_iter().chain([course, Entry::new("random", random)]).collect();
    Ok(Catalog { default: if look_ahead.is_some() { "course" } else { "best" }, entries })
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
