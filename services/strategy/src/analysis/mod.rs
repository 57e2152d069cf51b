//! The `Analyze` calls. Our own engines answer them, whichever engine chooses the moves.

pub(crate) mod parcheesi;
pub(crate) mod santorini;
pub(crate) mod tablut;
