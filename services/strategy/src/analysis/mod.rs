//! The `Analyze` calls. The engine that chooses the moves answers them, if it is one of our levels.
//! Otherwise the built-in `best` does.
//!
//! Without the `analysis` feature, `unimplemented.rs` takes the place of this module.

mod parcheesi;
mod santorini;
mod tablut;

pub(crate) use parcheesi::analyze_parcheesi;
pub(crate) use santorini::analyze_santorini;
pub(crate) use tablut::analyze_tablut;
