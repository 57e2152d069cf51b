//! Writes a report as JUnit XML, which autograders and CI systems read.

use std::io;
use std::time::Duration;

use quick_xml::Writer;
use quick_xml::events::{BytesDecl, BytesText, Event};
use turnwire_core::printable;

use super::finding::{Finding, Status};
use super::report::Report;

type XmlWriter = Writer<Vec<u8>>;

/// XML has no way to write these characters.
const FORBIDDEN_CHARACTERS: [char; 2] = ['\u{fffe}', '\u{ffff}'];
const REPLACEMENT_CHARACTER: &str = "\u{fffd}";

impl Report {
    /// The report as JUnit XML, with a test case for each step.
    pub fn to_junit(&self) -> String {
        let mut xml = Writer::new_with_indent(Vec::new(), ' ', 2);
        write_suite(&mut xml, self).expect("text can be written to memory");
        String::from_utf8_lossy(xml.get_ref()).replace(FORBIDDEN_CHARACTERS, REPLACEMENT_CHARACTER)
    }
}

fn write_suite(xml: &mut XmlWriter, report: &Report) -> io::Result<()> {
    let total_time = report.findings.iter().map(|finding| finding.time).sum();
    xml.write_event(Event::Decl(BytesDecl::new("1.0", Some("UTF-8"), None)))?;
    xml.create_element("testsuite")
        .with_attribute(("name", printable(&report.subject).as_str()))
        .with_attribute(("tests", report.findings.len().to_string().as_str()))
        .with_attribute(("failures", report.count(Status::Failed).to_string().as_str()))
        .with_attribute(("skipped", report.count(Status::Skipped).to_string().as_str()))
        // A player's fault is a failure. An error of our own ends the check with no report.
        .with_attribute(("errors", "0"))
        .with_attribute(("time", format_seconds(total_time).as_str()))
        .write_inner_content(|xml| {
            for finding in &report.findings {
                write_case(xml, report.game, finding)?;
            }
            Ok(())
        })?;
    Ok(())
}

fn write_case(xml: &mut XmlWriter, game: &str, finding: &Finding) -> io::Result<()> {
    xml.create_element("testcase")
        .with_attribute(("classname", game))
        .with_attribute(("name", finding.name.as_str()))
        .with_attribute(("time", format_seconds(finding.time).as_str()))
        .write_inner_content(|xml| write_status(xml, finding))?;
    Ok(())
}

/// Writes the content of a test case. One that passed has none.
fn write_status(xml: &mut XmlWriter, finding: &Finding) -> io::Result<()> {
    let first_line = finding.problem.as_deref().and_then(|problem| problem.lines().next());
    let summary = printable(first_line.unwrap_or_default());
    let message = ("message", summary.as_str());
    let details = BytesText::new(&finding.details()).into_owned();

    match finding.status {
        Status::Passed => {}
        Status::Warned => {
            xml.create_element("system-out").write_text_content(details)?;
        }
        Status::Failed => {
            xml.create_element("failure").with_attribute(message).write_text_content(details)?;
        }
        Status::Skipped => {
            xml.create_element("skipped").with_attribute(message).write_empty()?;
        }
    }
    Ok(())
}

fn format_seconds(time: Duration) -> String {
    format!("{:.3}", time.as_secs_f64())
}
