//! Prints the steps of a check as they end.

use std::time::Instant;

use super::finding::{Finding, Status};
use super::report::Report;

/// Lines up a step's details with its name.
const INDENT: &str = "      ";

/// Collects the findings of a check, and prints each as it comes.
pub struct Reporter<'a> {
    print_line: Box<dyn FnMut(&str) + 'a>,
    findings: Vec<Finding>,
    /// How many steps in a row have failed in the same way as the last one that was printed.
    unprinted_repeats: usize,
    step_began: Instant,
}

impl<'a> Reporter<'a> {
    /// A reporter that hands each line of its text to `print_line`.
    pub fn new(print_line: impl FnMut(&str) + 'a) -> Self {
        Self {
            print_line: Box::new(print_line),
            findings: Vec::new(),
            unprinted_repeats: 0,
            step_began: Instant::now(),
        }
    }

    pub(super) fn findings(&self) -> &[Finding] {
        &self.findings
    }

    /// Ends the current step with `finding`, and begins the next.
    pub(super) fn add(&mut self, mut finding: Finding) {
        // Report a repeated warning only once.
        let is_repeated = self.findings.iter().any(|earlier| earlier.problem == finding.problem);
        if finding.status == Status::Warned && is_repeated {
            finding = Finding { group: finding.group, ..Finding::passed(&finding.name) };
        }

        finding.time = self.step_began.elapsed();
        self.step_began = Instant::now();
        self.print(&finding);
        self.findings.push(finding);
    }

    fn print(&mut self, finding: &Finding) {
        if self.findings.last().is_some_and(|last| last.has_same_cause_as(finding)) {
            self.unprinted_repeats += 1;
            return;
        }

        self.print_repeats();
        let label = match finding.status {
            Status::Passed => "ok",
            Status::Warned => "warn",
            Status::Failed => "FAIL",
            Status::Skipped => "skip",
        };
        (self.print_line)(&format!("{label:<5} {}", finding.name));
        for line in self.details_to_print(finding).lines() {
            (self.print_line)(&format!("{INDENT}{line}"));
        }
    }

    /// A failure that comes again, or a reason to skip, is explained only the first time.
    fn details_to_print(&self, finding: &Finding) -> String {
        let first_alike = self.findings.iter().find(|earlier| earlier.has_same_cause_as(finding));
        if let Some(first) = first_alike {
            return format!("as in \"{}\" above", first.name);
        }

        let has_same_reason =
            self.findings.last().is_some_and(|last| last.problem == finding.problem);
        if finding.status == Status::Skipped && has_same_reason {
            return String::new();
        }
        finding.details()
    }

    fn print_repeats(&mut self) {
        let steps = match self.unprinted_repeats {
            0 => return,
            1 => "step".to_owned(),
            count => format!("{count} steps"),
        };
        (self.print_line)(&format!("{INDENT}The next {steps} failed in the same way."));
        self.unprinted_repeats = 0;
    }

    /// Prints the totals, and returns the report on `subject`.
    pub(super) fn finish(mut self, game: &'static str, subject: String) -> Report {
        self.print_repeats();
        let report = Report::new(game, subject, self.findings);
        (self.print_line)(&format!(
            "{} ok, {} with a warning, {} wrong, {} skipped",
            report.count(Status::Passed),
            report.count(Status::Warned),
            report.count(Status::Failed),
            report.count(Status::Skipped),
        ));
        report
    }
}
