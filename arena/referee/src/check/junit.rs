//! A report as JUnit XML, which autograders and CI systems read.

use std::io;
use std::time::Duration;

use quick_xml::Writer;
use quick_xml::events::{BytesDecl, BytesText, Event};
use turnwire_core::printable;

use super::finding::{Finding, Status};
use super::report::Report;

impl Report {
    /// The report as JUnit XML, with a test case for each step.
    pub fn to_junit(&self) -> String {
        let mut xml = Writer::new_with_indent(Vec::new(), ' ', 2);
        self.write_suite(&mut xml).expect("text can be written to memory");
        // XML has no way to write these two.
        String::from_utf8_lossy(xml.get_ref()).replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}")
    }

    fn write_suite(&self, xml: &mut Writer<Vec<u8>>) -> io::Result<()> {
        xml.write_event(Event::Decl(BytesDecl::new("1.0", Some("UTF-8"), None)))?;
        xml.create_element("testsuite")
            .with_attribute(("name", &*printable(&self.subject)))
            .with_attribute(("tests", &*self.checks.len().to_string()))
            .with_attribute(("failures", &*self.count(Status::Failed).to_string()))
            .with_attribute(("skipped", &*self.count(Status::Skipped).to_string()))
            // Whatever a player does is a failure. An error of our own ends the check with no report.
            .with_attribute(("errors", "0"))
            .with_attribute(("time", &*seconds(self.checks.iter().map(|check| check.time).sum())))
            .write_inner_content(|xml| {
                self.checks.iter().try_for_each(|check| write_case(self.game, check, xml))
            })?;
        Ok(())
    }
}

fn seconds(time: Duration) -> String {
    format!("{:.3}", time.as_secs_f64())
}

fn write_case(game: &str, check: &Finding, xml: &mut Writer<Vec<u8>>) -> io::Result<()> {
    let first_line = check.problem.as_deref().and_then(|problem| problem.lines().next());
    let summary = printable(first_line.unwrap_or_default());
    let message = ("message", &*summary);
    let details = BytesText::new(&check.details()).into_owned();
    xml.create_element("testcase")
        .with_attributes([
            ("classname", game),
            ("name", &check.name),
            ("time", &seconds(check.time)),
        ])
        .write_inner_content(|xml| match check.status {
            Status::Passed => Ok(()),
            Status::Warned => {
                xml.create_element("system-out").write_text_content(details).map(drop)
            }
            Status::Failed => xml
                .create_element("failure")
                .with_attribute(message)
                .write_text_content(details)
                .map(drop),
            Status::Skipped => {
                xml.create_element("skipped").with_attribute(message).write_empty().map(drop)
            }
        })?;
    Ok(())
}
