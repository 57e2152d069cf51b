//! Santorini's engines, and `turnwire.santorini.v1` around them.

mod best;
mod config;
mod look_ahead;
mod node;
mod service;

use std::path::Path;

pub use config::{CONFIG_FILE, ConfigError};
pub use look_ahead::{LookAhead, Reading};
use rand::seq::IndexedRandom;
pub use service::routes;
use turnwire_core::{Effort, seeded};
use turnwire_host::{Catalog, Entry};
use turnwire_santorini::{Move, Santorini, Situation};

/// Every engine, by name. With a configuration file at `config`, the default is `course`.
pub fn catalog(config: &Path) -> Result<Catalog<Santorini>, ConfigError> {
    let (look_ahead, course) = match LookAhead::load(config) {
        Ok(look_ahead) => (Some(look_ahead), Entry::new("course", look_ahead)),
        Err(missing @ ConfigError::Missing(_)) => {
            (None, Entry::unavailable("course", missing.to_string()))
        }
        Err(wrong) => return Err(wrong),
    };
    let best = best::Best { safe_turns: look_ahead.map(|look_ahead| look_ahead.turns) };
    let entries = vec![Entry::new("best", best), course, Entry::new("random", random)];
    Ok(Catalog { default: if look_ahead.is_some() { "course" } else { "best" }, entries })
}

fn random(situation: &Situation, effort: &Effort<'_>) -> Move {
    *situation.moves().choose(&mut seeded(effort.budget.seed)).unwrap_or(&Move::Stuck)
}
