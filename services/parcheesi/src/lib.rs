//! Parcheesi's engines, and `turnwire.parcheesi.v1` around them.

mod heuristic;
mod service;
mod simple;

pub use service::routes;
use turnwire_host::{Catalog, Entry};
use turnwire_parcheesi::Parcheesi;

/// Every engine, by name.
pub fn catalog() -> Catalog<Parcheesi> {
    let entries = vec![
        Entry::new("best", heuristic::choose),
        Entry::new("random", simple::random),
        Entry::new("front", simple::front),
        Entry::new("back", simple::back),
    ];
    Catalog { default: "best", entries }
}
