//! Parcheesi's engines, and `turnwire.parcheesi.v1` around them.
//!
//! This crate is internal, and any release may change it. Build on `turnwire` instead.

mod evaluator;
mod expectimax;
mod features;
mod heuristic;
mod levels;
pub mod measure;
mod moment;
mod service;
mod simple;
mod training;

pub use service::routes;
pub use training::Training;
use turnwire_core::{Catalog, Entry};
use turnwire_parcheesi::Parcheesi;

/// Every engine, by name.
pub fn catalog() -> Catalog<Parcheesi> {
    let entries = vec![
        Entry::new("best", levels::Best),
        Entry::new("medium", levels::medium),
        Entry::new("easy", levels::easy),
        Entry::new("heuristic", heuristic::choose),
        Entry::new("front", simple::front),
        Entry::new("back", simple::back),
        Entry::new("random", simple::random),
    ];
    Catalog { default: "best", entries }
}
