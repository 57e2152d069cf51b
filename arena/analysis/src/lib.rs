//! Puts questions to an engine: what is best in a position, and where a player goes wrong.
//!
//! - `position` reads a position in any form that a user has.
//! - `review` judges one player's moves in one game, and `report` adds up many such reviews.
//! - `suite` turns the worst of those moves into a test.
//!
//! This crate is internal, and any release may change it. Build on `turnwire` instead.

mod position;
mod report;
mod request_json;
mod review;
mod reviewer;
mod stored_move;
mod stored_reviews;
mod suite;
mod tables;

pub use position::{Analyzable, read_position};
pub use report::{GameMistake, REPORT_LENGTH, Report, ReportBuilder};
pub use review::{DEFAULT_NODES, GameReview, SeatReview};
pub use reviewer::{AnyReviewer, Reviewer};
pub use stored_move::StoredMove;
pub use stored_reviews::{PendingGame, PlayerReview};
pub use suite::{SUITE_HEADER, SuiteError, read_suite};
pub use tables::{ReportRow, ReportTable};
