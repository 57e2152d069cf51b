//! The list of Tablut's engines.

use rand::seq::IteratorRandom;
use turnwire_core::{Catalog, CatalogEntry, Game, SearchLimits, seeded};
use turnwire_search::Level;
use turnwire_tablut::{Move, Situation, Tablut};

use crate::search_engine::SearchEngine;

/// Every engine, by name.
pub fn catalog() -> Catalog<Tablut> {
    let mut entries = Vec::new();
    for (name, level) in Level::NAMED {
        entries.push(CatalogEntry::with_options(name, move |options| {
            SearchEngine::new(level, options)
        }));
    }
    entries.push(CatalogEntry::new("random", random_move));
    Catalog { default: "best", entries }
}

fn random_move(situation: &Situation, limits: &SearchLimits<'_>) -> Move {
    let mut random = seeded(limits.budget.seed);
    let chosen = situation.position().moves().choose(&mut random);
    chosen.unwrap_or_else(|| Tablut::fallback(situation))
}
