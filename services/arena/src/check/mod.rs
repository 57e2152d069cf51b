//! Examines someone's player or administrator, and explains each failure.

mod administrator;
mod finding;
mod junit;
mod player;
mod report;
mod script;
mod site;
mod whole_game;

pub use administrator::administrator;
pub use player::PlayerCheck;
pub use report::{Report, Reporter};
