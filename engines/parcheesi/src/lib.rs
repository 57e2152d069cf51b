//! Parcheesi's engines.
//!
//! This crate is internal, and any release may change it. Build on `turnwire` instead.

mod evaluator;
mod feature;
mod features;
mod heuristic;
mod incremental;
mod inputs;
mod levels;
mod luck;
pub mod measure;
mod network;
mod odds;
mod pawn_lanes;
mod progress;
mod rollouts;
mod search;
mod seats;
mod simple;
mod training;

pub use levels::analyze;
pub use luck::luck_of_latest_roll;
pub use search::RankedTurn;
pub use training::training;
use turnwire_core::{Catalog, CatalogEntry};
use turnwire_parcheesi::Parcheesi;

use crate::levels::{Best, EASY_NOISE, MEDIUM_NOISE, Noisy};
use crate::network::{BEST_NETWORK, LOWER_LEVELS_NETWORK};
use crate::search::Searcher;

/// Every engine, by name.
pub fn catalog() -> Catalog<Parcheesi> {
    let entries = vec![
        CatalogEntry::with_options("best", |options| {
            Searcher::new(&BEST_NETWORK, options).map(Best)
        }),
        noisy_level("medium", MEDIUM_NOISE),
        noisy_level("easy", EASY_NOISE),
        CatalogEntry::new("heuristic", heuristic::choose),
        CatalogEntry::new("front", simple::front),
        CatalogEntry::new("back", simple::back),
        CatalogEntry::new("random", simple::random),
    ];
    Catalog { default: "best", entries }
}

fn noisy_level(name: &'static str, max_noise: f32) -> CatalogEntry<Parcheesi> {
    CatalogEntry::with_options(name, move |options| {
        Ok(Noisy { search: Searcher::new(&LOWER_LEVELS_NETWORK, options)?, max_noise })
    })
}
