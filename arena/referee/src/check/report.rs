//! The result of a whole check.

use serde::Serialize;

use super::finding::{Finding, Status};

/// What a check found. It serializes as the JSON report.
#[derive(Debug, Serialize)]
pub struct Report {
    /// The game's name.
    pub(super) game: &'static str,
    /// The player or the administrator that was checked.
    pub(super) subject: String,
    passed: bool,
    /// One for each step.
    #[serde(rename = "checks")]
    pub(super) findings: Vec<Finding>,
}

impl Report {
    pub(super) fn new(game: &'static str, subject: String, findings: Vec<Finding>) -> Self {
        let passed = !findings.iter().any(Finding::has_failed);
        Self { game, subject, passed, findings }
    }

    /// Whether no step failed. Warnings do not count.
    pub fn has_passed(&self) -> bool {
        self.passed
    }

    /// How many steps ended with `status`.
    pub(super) fn count(&self, status: Status) -> usize {
        self.findings.iter().filter(|finding| finding.status == status).count()
    }
}
