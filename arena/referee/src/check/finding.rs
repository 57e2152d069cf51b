use std::time::Duration;

use serde::Serialize;
use turnwire_core::{FaultKind, Form, Question, Wire, printable};

use crate::Exchange;
use crate::decoder::answer_text;
use crate::entrant::LAST_OUTPUT;

/// What one step of a check found.
#[derive(Clone, Debug, Default, Serialize)]
pub(super) struct Finding {
    pub name: String,
    pub status: Status,
    /// The kind of fault, in one word.
    pub kind: Option<FaultKind>,
    /// The rule that was broken, the warning, or why the step was skipped.
    pub problem: Option<String>,
    pub board: Option<String>,
    pub sent: Option<String>,
    pub received: Option<String>,
    pub legal_answer: Option<String>,
    /// The last lines that a program printed before it failed.
    pub output: Option<String>,
    #[serde(skip)]
    pub time: Duration,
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

    /// The fault of an exchange, which is of this `kind`, or else its warning.
    pub fn of_exchange<G: Wire>(
        name: &str,
        exchange: &Exchange,
        kind: FaultKind,
        question: Option<&Question<G>>,
    ) -> Option<Self> {
        let received = Some(exchange.received.clone());
        let Some(fault) = &exchange.fault else {
            return Some(Self {
                received,
                ..Self::new(name, Status::Warned, exchange.warning.as_ref()?)
            });
        };
        let is_turn = |question: &&Question<G>| matches!(question, Question::Choose(_));
        let legal_answer =
            |question| answer_text(question, &Question::fallback(question), Form::Spaced);
        Some(Self {
            kind: Some(kind),
            board: question.filter(is_turn).map(Question::to_string),
            sent: Some(exchange.sent.clone()),
            received,
            legal_answer: question.map(legal_answer),
            output: exchange.output.clone(),
            ..Self::new(name, Status::Failed, fault)
        })
    }

    pub fn has_failed(&self) -> bool {
        self.status == Status::Failed
    }

    /// Whether the player never came.
    pub fn is_unavailable(&self) -> bool {
        matches!(self.kind, Some(FaultKind::NoShow | FaultKind::Unreachable))
    }

    /// What another failure must have in common with this one to be the same. Numbers are left out,
    /// since ports and offsets vary. An illegal move has a board of its own, and is like no other.
    pub fn cause(&self) -> Option<String> {
        let kind = self.kind.filter(|&kind| kind != FaultKind::Illegal)?;
        let problem = self.problem.as_deref()?;
        // One crash may close the connection or reset it, so the program's own words come first.
        let words = problem.split_once(LAST_OUTPUT).map_or(problem, |(_, words)| words);
        Some(format!("{kind} {}", words.replace(|letter: char| letter.is_ascii_digit(), "")))
    }

    pub fn details(&self) -> String {
        let mut lines = Vec::new();
        if let Some(problem) = &self.problem {
            // The output below has the program's words, unless more has been printed since.
            let is_below = |words: &str| {
                let output = self.output.as_deref().unwrap_or_default();
                words.split("; then ").all(|line| output.contains(line))
            };
            let shortened = problem.split_once(LAST_OUTPUT).filter(|(_, words)| is_below(words));
            lines.extend(shortened.map_or(&**problem, |(ours, _)| ours).lines().map(printable));
        }
        if let Some(output) = &self.output {
            lines.push("its last output:".to_owned());
            lines.extend(output.lines().map(|line| format!("| {}", printable(line))));
        }
        if self.is_unavailable() {
            return lines.join("\n");
        }
        lines.extend(self.board.iter().flat_map(|board| board.lines()).map(printable));
        for (label, message) in [
            ("sent", &self.sent),
            ("received", &self.received),
            ("a legal answer", &self.legal_answer),
        ] {
            lines.extend(message.iter().map(|message| format!("{label}: {}", printable(message))));
        }
        lines.join("\n")
    }
}
