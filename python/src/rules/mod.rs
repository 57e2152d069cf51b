//! Each game from its opening to its end, put together from its crate's rules.

mod parcheesi;
mod santorini;
mod stepwise;
mod tablut;

pub use parcheesi::{Roll, possible_rolls};
pub use stepwise::{Next, Stepwise};
pub use tablut::WithHistory;
