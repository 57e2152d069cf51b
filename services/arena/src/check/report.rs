use std::fmt;

use serde::Serialize;
use turnwire_core::{Question, Wire, printable};

use crate::reel::written_answer;

/// What a check found.
#[derive(Debug, Serialize)]
pub struct Report {
    pub(super) game: &'static str,
    pub(super) subject: String,
    passed: bool,
    pub(super) checks: Vec<Finding>,
}

/// What one step of a check found.
#[derive(Debug, Default, Serialize)]
pub(super) struct Finding {
    pub name: String,
    pub status: Status,
    /// The kind of fault, in one word.
    pub kind: Option<String>,
    /// The rule that was broken, the warning, or why the step was skipped.
    pub problem: Option<String>,
    pub board: Option<String>,
    pub sent: Option<String>,
    pub received: Option<String>,
    pub legal_answer: Option<String>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Status {
    #[default]
    Passed,
    Warned,
    Failed,
    Skipped,
}

impl Finding {
    pub fn passed(name: &str) -> Self {
        Self { name: name.to_owned(), ..Self::default() }
    }

    pub fn new(name: &str, status: Status, problem: impl ToString) -> Self {
        Self { status, problem: Some(problem.to_string()), ..Self::passed(name) }
    }

    /// Adds the question that went wrong: its board, and an answer that would have done.
    pub fn about<G: Wire>(self, question: &Question<G>) -> Self {
        let legal_answer = written_answer(question, &question.fallback());
        let board = matches!(question, Question::Choose(_)).then(|| question.to_string());
        Self { board, legal_answer: Some(legal_answer), ..self }
    }

    pub fn details(&self) -> String {
        let messages = [
            ("sent", &self.sent),
            ("received", &self.received),
            ("a legal answer", &self.legal_answer),
        ];
        let messages = messages
            .into_iter()
            .filter_map(|(label, text)| Some(format!("{label}: {}", printable(text.as_ref()?))));
        let drawn = [&self.problem, &self.board]
            .into_iter()
            .flatten()
            .flat_map(|text| text.lines().map(printable));
        drawn.chain(messages).collect::<Vec<_>>().join("\n")
    }
}

impl Report {
    pub(super) fn new(game: &'static str, subject: String, checks: Vec<Finding>) -> Self {
        Self {
            game,
            subject,
            passed: checks.iter().all(|check| check.status != Status::Failed),
            checks,
        }
    }

    /// Whether no step failed. Warnings do not count.
    pub fn has_passed(&self) -> bool {
        self.passed
    }

    pub(super) fn count(&self, status: Status) -> usize {
        self.checks.iter().filter(|check| check.status == status).count()
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for check in &self.checks {
            writeln!(
                f,
                "{:<5} {}",
                ["ok", "warn", "FAIL", "skip"][check.status as usize],
                check.name
            )?;
            check.details().lines().try_for_each(|line| writeln!(f, "      {line}"))?;
        }
        let [passed, warned, failed, skipped] =
            [Status::Passed, Status::Warned, Status::Failed, Status::Skipped]
                .map(|status| self.count(status));
        write!(f, "{passed} ok, {warned} with a warning, {failed} wrong, {skipped} skipped")
    }
}
