//! The result of a whole check.

use serde::Serialize;

use super::finding::{Finding, Status};
use crate::GameRecord;

/// What a check found. It serializes as the JSON report.
#[derive(Debug, Serialize)]
pub struct Report {
    /// The game's name.
    pub(super) game: &'static str,
    /// The player or the administrator that was checked.
    pub(super) subject: String,
    pub(super) passed: bool,
    /// One for each step.
    #[serde(rename = "checks")]
    pub findings: Vec<Finding>,
    /// The whole games in which a player failed.
    #[serde(skip)]
    pub failed_games: Vec<FailedGame>,
}

/// A whole game of a player's check, in which the player failed.
#[derive(Debug)]
pub struct FailedGame {
    /// The name of its step.
    pub step: String,
    /// The index of the player's seat.
    pub seat: usize,
    /// What happened in it.
    pub record: GameRecord,
}

impl Report {
    pub(super) fn new(game: &'static str, subject: String, findings: Vec<Finding>) -> Self {
        let passed = !findings.iter().any(Finding::has_failed);
        Self { game, subject, passed, findings, failed_games: Vec::new() }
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
