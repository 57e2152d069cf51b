//! The result of one step of a check, and its explanation as text.

use std::time::Duration;

use serde::{Deserialize, Serialize};
use turnwire_core::{FaultKind, Form, Question, Wire, answer_text, printable};

use crate::Exchange;
use crate::program::{EXCEPTION_SEPARATOR, LAST_OUTPUT_PREFIX};

/// What one step of a check found. Its fields are the keys of the JSON report.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Finding {
    /// The step's name.
    pub name: String,
    /// How it ended.
    pub status: Status,
    /// What it tests. A step that cannot fail, or that tested nothing, is in no group.
    pub group: Option<StepGroup>,
    /// The kind of fault, if a player failed.
    pub kind: Option<FaultKind>,
    /// The rule that was broken, the warning, or why the step was skipped.
    pub problem: Option<String>,
    /// The position, as text.
    pub board: Option<String>,
    /// The message that we sent.
    pub sent: Option<String>,
    /// The message that came back.
    pub received: Option<String>,
    /// An example of a reply that would have been accepted.
    pub legal_answer: Option<String>,
    /// The last lines that a program printed before it failed.
    pub output: Option<String>,
    /// How long the step took.
    #[serde(skip)]
    pub time: Duration,
}

/// How a step ended.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[allow(missing_docs, reason = "the names say it all")]
pub enum Status {
    #[default]
    Passed,
    Warned,
    Failed,
    Skipped,
}

/// The steps of a player's check that a rubric gives points for together.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum StepGroup {
    /// Each kind of message is answered.
    Messages,
    /// A legal move is made in a position that tests one rule.
    Rules,
    /// Whole games are played with no fault.
    Games,
}

impl Finding {
    pub(super) fn passed(name: &str) -> Self {
        Self { name: name.to_owned(), ..Self::default() }
    }

    pub(super) fn warned(name: &str, warning: impl ToString) -> Self {
        Self::with_problem(name, Status::Warned, warning.to_string())
    }

    pub(super) fn failed(name: &str, problem: impl ToString) -> Self {
        Self::with_problem(name, Status::Failed, problem.to_string())
    }

    pub(super) fn skipped(name: &str, reason: impl ToString) -> Self {
        Self::with_problem(name, Status::Skipped, reason.to_string())
    }

    fn with_problem(name: &str, status: Status, problem: String) -> Self {
        Self { status, problem: Some(problem), ..Self::passed(name) }
    }

    /// The fault in `exchange`, or else its warning. `None` if it has neither. An exchange keeps
    /// its fault only as text, so the caller gives the `fault_kind`.
    pub(super) fn of_exchange<G: Wire>(
        name: &str,
        exchange: &Exchange,
        fault_kind: FaultKind,
        question: Option<&Question<G>>,
    ) -> Option<Self> {
        let received = Some(exchange.received.clone());
        let Some(fault) = &exchange.fault else {
            let warning = exchange.warning.as_ref()?;
            return Some(Self { received, ..Self::warned(name, warning) });
        };

        let mut failure = Self {
            kind: Some(fault_kind),
            sent: Some(exchange.sent.clone()),
            received,
            output: exchange.output.clone(),
            ..Self::failed(name, fault)
        };
        if let Some(question) = question {
            failure.legal_answer = Some(answer_text(question, &question.fallback(), Form::Spaced));
            if matches!(question, Question::Choose(_)) {
                failure.board = Some(question.to_string());
            }
        }
        Some(failure)
    }

    pub(super) fn in_group(self, group: StepGroup) -> Self {
        Self { group: Some(group), ..self }
    }

    /// Whether the step found a fault.
    pub fn has_failed(&self) -> bool {
        self.status == Status::Failed
    }

    /// Whether the player could not be reached, so that it was never asked.
    pub fn is_player_absent(&self) -> bool {
        matches!(self.kind, Some(FaultKind::NoShow | FaultKind::Unreachable))
    }

    /// Whether this and `other` are the same failure, which need be explained only once.
    pub fn has_same_cause_as(&self, other: &Self) -> bool {
        let cause = self.cause();
        cause.is_some() && cause == other.cause()
    }

    /// The text by which two failures are compared. `None` if this is like no other finding.
    fn cause(&self) -> Option<String> {
        let kind = self.kind?;
        // Each illegal move has a board of its own to show.
        if kind == FaultKind::Illegal {
            return None;
        }

        // One crash may close the connection or reset it, so the program's output is compared.
        let problem = self.problem.as_deref()?;
        let text = match problem.split_once(LAST_OUTPUT_PREFIX) {
            Some((_description, program_output)) => program_output,
            None => problem,
        };
        // Ports and offsets vary from one step to the next.
        let without_digits = text.replace(|character: char| character.is_ascii_digit(), "");
        Some(format!("{kind} {without_digits}"))
    }

    /// The explanation that is printed under the step's name. It is safe to print.
    pub fn details(&self) -> String {
        let mut lines = Vec::new();
        if let Some(problem) = &self.problem {
            lines.extend(self.without_repeated_output(problem).lines().map(printable));
        }
        if let Some(output) = &self.output {
            lines.push("its last output:".to_owned());
            lines.extend(output.lines().map(|line| format!("| {}", printable(line))));
        }
        if self.is_player_absent() {
            return lines.join("\n");
        }

        if let Some(board) = &self.board {
            lines.extend(board.lines().map(printable));
        }
        for (label, message) in [
            ("sent", &self.sent),
            ("received", &self.received),
            ("a legal answer", &self.legal_answer),
        ] {
            if let Some(message) = message {
                lines.push(format!("{label}: {}", printable(message)));
            }
        }
        lines.join("\n")
    }

    /// Cuts the program's output from the end of `problem`, if `self.output` shows it anyway. It
    /// may not, if the program has printed more since.
    fn without_repeated_output<'a>(&self, problem: &'a str) -> &'a str {
        let Some((description, quoted)) = problem.split_once(LAST_OUTPUT_PREFIX) else {
            return problem;
        };
        let output = self.output.as_deref().unwrap_or_default();
        let is_repeated = quoted.split(EXCEPTION_SEPARATOR).all(|line| output.contains(line));
        if is_repeated { description } else { problem }
    }
}
