//! Tests someone's player or administrator, and explains each failure.
//!
//! A check is a list of steps. Each step gives a finding, which a [`Reporter`] prints at once and
//! keeps for the final [`Report`].

mod administrator;
mod finding;
mod junit;
mod player;
mod report;
mod reporter;

pub use self::administrator::administrator;
pub use self::finding::{Finding, Status, StepGroup};
pub use self::player::{PlayerCheck, SuiteCase, suite};
pub use self::report::{FailedGame, Report};
pub use self::reporter::Reporter;
