//! All that happened when one submission was graded.

use serde::{Deserialize, Serialize};
use turnwire_analysis::SeatReview;
use turnwire_core::FaultKind;
use turnwire_referee::check::Finding;
use turnwire_referee::{Exchange, GameRecord, SeatRecord};

use crate::program_output::OutputSection;

/// What one submission did. It says nothing of points, nor of any other submission.
#[derive(Default, Serialize, Deserialize)]
pub struct Results {
    /// Why its grading ended early, if it did.
    pub problem: Option<String>,
    /// Whether its build succeeded or, if it has none, whether it started.
    pub is_built: bool,
    /// Whether its build was killed at the time limit.
    pub has_build_timed_out: bool,
    /// The steps of its check.
    pub checks: Vec<Finding>,
    /// The check's games in which it failed, and then its games against the levels.
    pub games: Vec<PlayedGame>,
    /// What its build and its program printed.
    pub output: Vec<OutputSection>,
}

/// One game of a submission.
#[derive(Serialize, Deserialize)]
pub struct PlayedGame {
    /// What the feedback calls it.
    pub title: String,
    /// The engine of its level. A game of the check has none.
    pub level: Option<String>,
    /// The index of the submission's seat.
    seat: usize,
    /// Its record, without the messages, which a record does not serialize.
    pub record: GameRecord,
    /// Its messages.
    pub exchanges: Vec<Exchange>,
    /// What our engine makes of the submission's moves, if this is a game against a level.
    #[serde(default)]
    pub review: Option<SeatReview>,
}

impl Results {
    /// The results of a submission that could not even be built.
    pub(crate) fn of_problem(problem: impl ToString) -> Self {
        Self { problem: Some(problem.to_string()), ..Self::default() }
    }

    /// Whether its program ran out of time, which a busy machine can cause.
    pub(crate) fn has_timeout(&self) -> bool {
        let in_check = self.checks.iter().filter_map(|step| step.kind).any(FaultKind::is_timeout);
        in_check || self.games.iter().any(|game| game.own_seat().has_timeout())
    }
}

impl PlayedGame {
    pub(crate) fn new(
        title: String,
        level: Option<String>,
        seat: usize,
        mut record: GameRecord,
    ) -> Self {
        let exchanges = std::mem::take(&mut record.exchanges);
        Self { title, level, seat, record, exchanges, review: None }
    }

    /// How the submission did.
    pub fn own_seat(&self) -> &SeatRecord {
        &self.record.seats[self.seat]
    }
}
