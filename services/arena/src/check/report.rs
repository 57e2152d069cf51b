use std::fmt;

use quick_xml::escape::escape;
use serde::Serialize;
use turnwire_core::{Question, Wire, printable};

use crate::reel::written_answer;

/// What a check found.
#[derive(Debug, Serialize)]
pub struct Report {
    game: &'static str,
    subject: String,
    passed: bool,
    checks: Vec<Finding>,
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

    fn details(&self) -> String {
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

    fn count(&self, status: Status) -> usize {
        self.checks.iter().filter(|check| check.status == status).count()
    }

    /// The report as JUnit XML, with a test case for each step.
    pub fn to_junit(&self) -> String {
        let text =
            |text: &str| escape(text.replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}")).into_owned();
        let case = |check: &Finding| {
            let summary = text(&printable(
                check
                    .problem
                    .as_deref()
                    .and_then(|problem| problem.lines().next())
                    .unwrap_or_default(),
            ));
            let body = match check.status {
                Status::Passed => String::new(),
                Status::Warned => format!("<system-out>{}</system-out>", text(&check.details())),
                Status::Failed => {
                    format!("<failure message=\"{summary}\">{}</failure>", text(&check.details()))
                }
                Status::Skipped => format!("<skipped message=\"{summary}\"/>"),
            };
            format!(
                "  <testcase classname=\"{}\" name=\"{}\">{body}</testcase>\n",
                self.game,
                text(&check.name)
            )
        };
        format!(
            "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuite name=\"{}\" tests=\"{}\" failures=\"{}\" skipped=\"{}\">\n{}</testsuite>",
            text(&printable(&self.subject)),
            self.checks.len(),
            self.count(Status::Failed),
            self.count(Status::Skipped),
            self.checks.iter().map(case).collect::<String>(),
        )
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
