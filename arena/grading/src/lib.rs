//! Grades the submissions of a class.
//!
//! A [`Grading`] builds and checks each submission, and plays it against our engines. That gives
//! its [`Results`], which the [`OutputFolder`] keeps. A [`Rubric`] turns results into [`Marks`], so
//! a change of points plays no game again.
//!
//! This crate is internal, and any release may change it. Build on `turnwire` instead.

mod grader;
mod gradescope;
mod grading;
mod level_games;
mod marks;
mod marks_table;
mod output_folder;
mod program_output;
mod results;
mod rubric;
mod settings;

pub use gradescope::gradescope_results;
pub use grading::{Grading, Progress};
pub use marks::{Graded, Marks, Part};
pub use marks_table::MarksTable;
pub use output_folder::OutputFolder;
pub use program_output::OutputSection;
pub use results::{PlayedGame, Results};
pub use rubric::Rubric;
pub use settings::GradingSettings;
