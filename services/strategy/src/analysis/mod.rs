//! The `Analyze` calls. Our own engines answer them, whichever engine chooses the moves.
//!
//! Without the `analysis` feature, `unimplemented.rs` takes the place of this module.

mod parcheesi;
mod run;
mod santorini;
mod tablut;

pub(crate) use parcheesi::analyze_parcheesi;
pub(crate) use santorini::analyze_santorini;
pub(crate) use tablut::analyze_tablut;
