//! Finds the submissions of a class, as Gradescope, GitHub Classroom and Moodle export them.
//!
//! A [`Class`] lists the submissions and their students. [`Submission::prepare`] makes a clean copy
//! of one, in which it can be built. Nothing here trusts what a student has handed in.
//!
//! This crate is internal, and any release may change it. Build on `turnwire` instead.

mod allowance;
mod class;
mod commands;
mod error;
mod folder;
mod students;
mod submission;
mod version;
mod wrapping;
mod yaml;
mod zip_file;

pub use class::{Class, GRADING_STATE};
pub use commands::{Commands, NotACommand, parse_player};
pub use error::Unusable;
pub use students::Student;
pub use submission::{Prepared, Submission};
pub use version::Fingerprint;
