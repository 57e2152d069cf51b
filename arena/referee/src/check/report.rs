use std::time::Instant;

use serde::Serialize;

use super::finding::{Finding, Status};

const INDENT: &str = "      ";

/// What a check found.
#[derive(Debug, Serialize)]
pub struct Report {
    pub(super) game: &'static str,
    pub(super) subject: String,
    passed: bool,
    pub(super) checks: Vec<Finding>,
}

impl Report {
    /// Whether no step failed. Warnings do not count.
    pub fn has_passed(&self) -> bool {
        self.passed
    }

    pub(super) fn count(&self, status: Status) -> usize {
        self.checks.iter().filter(|check| check.status == status).count()
    }
}

/// Collects the steps of a check, and tells each as text when it ends.
pub struct Reporter<'a> {
    print_line: Box<dyn FnMut(&str) + 'a>,
    findings: Vec<Finding>,
    /// How many steps in a row have failed just as the last one that was printed.
    repeats: usize,
    step_began: Instant,
}

impl<'a> Reporter<'a> {
    /// A reporter that hands each line of its text to `print_line`.
    pub fn new(print_line: impl FnMut(&str) + 'a) -> Self {
        let print_line = Box::new(print_line);
        Self { print_line, findings: Vec::new(), repeats: 0, step_began: Instant::now() }
    }

    pub(super) fn findings(&self) -> &[Finding] {
        &self.findings
    }

    pub(super) fn add(&mut self, mut finding: Finding) {
        // Report a repeated warning only once.
        let is_known = |earlier: &Finding| earlier.problem == finding.problem;
        if finding.status == Status::Warned && self.findings.iter().any(is_known) {
            finding = Finding::passed(&finding.name);
        }
        finding.time = std::mem::replace(&mut self.step_began, Instant::now()).elapsed();
        self.print(&finding);
        self.findings.push(finding);
    }

    /// A failure that comes again, or a reason to skip, is explained only the first time.
    fn print(&mut self, finding: &Finding) {
        let cause = finding.cause();
        let is_the_same = |earlier: &&Finding| cause.is_some() && earlier.cause() == cause;
        if self.findings.last().filter(is_the_same).is_some() {
            self.repeats += 1;
            return;
        }
        let is_skipped_likewise = finding.status == Status::Skipped
            && self.findings.last().is_some_and(|last| last.problem == finding.problem);
        let details = match self.findings.iter().find(is_the_same) {
            Some(first) => format!("as in \"{}\" above", first.name),
            None if is_skipped_likewise => String::new(),
            None => finding.details(),
        };
        self.print_repeats();
        let status = ["ok", "warn", "FAIL", "skip"][finding.status as usize];
        (self.print_line)(&format!("{status:<5} {}", finding.name));
        for line in details.lines() {
            (self.print_line)(&format!("{INDENT}{line}"));
        }
    }

    fn print_repeats(&mut self) {
        match std::mem::take(&mut self.repeats) {
            0 => {}
            1 => (self.print_line)(&format!("{INDENT}The next step failed in the same way.")),
            steps => (self.print_line)(&format!(
                "{INDENT}The next {steps} steps failed in the same way."
            )),
        }
    }

    /// Prints the totals.
    pub(super) fn finish(mut self, game: &'static str, subject: String) -> Report {
        self.print_repeats();
        let passed = !self.findings.iter().any(Finding::has_failed);
        let report = Report { game, subject, passed, checks: self.findings };
        let [passed, warned, failed, skipped] =
            [Status::Passed, Status::Warned, Status::Failed, Status::Skipped]
                .map(|status| report.count(status));
        (self.print_line)(&format!(
            "{passed} ok, {warned} with a warning, {failed} wrong, {skipped} skipped"
        ));
        report
    }
}
