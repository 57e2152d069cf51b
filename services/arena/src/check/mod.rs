//! Examines someone's player or administrator, and explains each failure.

mod administrator;
mod junit;
mod player;
mod report;
mod site;

pub use administrator::administrator;
pub use player::player;
pub use report::Report;
