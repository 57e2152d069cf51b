//! The list of Santorini's engines.

use std::path::Path;
use std::sync::{Arc, LazyLock};

use rand::seq::IndexedRandom;
use turnwire_core::{Catalog, CatalogEntry, EngineError, SearchLimits, seeded};
use turnwire_santorini::{Move, Santorini, Situation};
use turnwire_search::Level;

use crate::LookAhead;
use crate::search::searcher_of;
use crate::search_engine::SearchEngine;

/// Every engine, by name. With a configuration file at `config`, the default is `course`. That file
/// is read when `course` or `best` is first asked for, since no other engine uses it.
pub fn catalog(config: &Path) -> Catalog<Santorini> {
    let is_configured = config.exists();
    let path = config.to_owned();
    let loaded =
        Arc::new(LazyLock::new(move || LookAhead::load(&path).map_err(EngineError::cannot_load)));
    let load_look_ahead = move || LazyLock::force(&loaded).clone();

    let mut entries = Vec::new();
    for (name, level) in Level::NAMED {
        let load_look_ahead = load_look_ahead.clone();
        entries.push(CatalogEntry::with_options(name, move |options| {
            let is_safe = level == Level::Best && is_configured;
            let safe_turns = if is_safe { Some(load_look_ahead()?.turns) } else { None };
            Ok(SearchEngine {
                level,
                safe_turns,
                searcher: searcher_of(level).with_options(options)?,
            })
        }));
    }
    entries.push(CatalogEntry::on_demand("course", load_look_ahead));
    entries.push(CatalogEntry::new("random", random_move));

    let default = if is_configured { "course" } else { "best" };
    Catalog { default, entries }
}

fn random_move(situation: &Situation, limits: &SearchLimits<'_>) -> Move {
    let mut random = seeded(limits.budget.seed);
    *situation.moves().choose(&mut random).unwrap_or(&Move::Stuck)
}
