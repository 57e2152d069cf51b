//! Parcheesi's engines.
//!
//! This crate is internal, and any release may change it. Build on `turnwire` instead.

mod evaluator;
mod expectimax;
mod features;
mod heuristic;
mod levels;
pub mod measure;
mod odds;
mod progress;
mod simple;
mod training;

pub use expectimax::{RankedTurn, rank};
pub use training::Training;
use turnwire_core::{Catalog, CatalogEntry};
use turnwire_parcheesi::Parcheesi;

/// Every engine, by name.
pub fn catalog() -> Catalog<Parcheesi> {
    let entries = vec![
        CatalogEntry::new("best", levels::Best),
        CatalogEntry::new("medium", levels::medium),
        CatalogEntry::new("easy", levels::easy),
        CatalogEntry::new("heuristic", heuristic::choose),
        CatalogEntry::new("front", simple::front),
        CatalogEntry::new("back", simple::back),
        CatalogEntry::new("random", simple::random),
    ];
    Catalog { default: "best", entries }
}
