//! Picks from a submission's log what its feedback shows.

use std::fs;
use std::path::Path;

use serde::{Deserialize, Serialize};

/// This much is kept from the start of a section, and as much from its end.
const KEPT_BYTES: usize = 2048;
const MAX_SECTIONS: usize = 200;
const HEADING_MARK: &str = "=== ";

/// What one start of a program printed.
#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct OutputSection {
    /// What it was started for.
    pub title: String,
    /// What it printed, with the middle left out if that is long.
    pub text: String,
}

/// The sections of the log at `path` that have any output.
pub(crate) fn read_log(path: &Path) -> Vec<OutputSection> {
    // There is no log if nothing was started.
    let bytes = fs::read(path).unwrap_or_default();
    sections(&String::from_utf8_lossy(&bytes))
}

fn sections(log: &str) -> Vec<OutputSection> {
    let mut sections: Vec<OutputSection> = Vec::new();
    for line in log.split_inclusive('\n') {
        if let Some(title) = heading_title(line) {
            sections.pop_if(|last| last.text.trim().is_empty());
            sections.push(OutputSection { title, text: String::new() });
        } else if let Some(last) = sections.last_mut() {
            last.text += line;
        }
    }
    sections.pop_if(|last| last.text.trim().is_empty());

    sections.truncate(MAX_SECTIONS);
    for section in &mut sections {
        section.title = without_middle(&section.title);
        section.text = without_middle(section.text.trim_end());
    }
    sections
}

/// A heading without its time, and without the seed that a student must not learn.
fn heading_title(line: &str) -> Option<String> {
    let (title, _time) = line.strip_prefix(HEADING_MARK)?.rsplit_once(", at 2")?;
    let without_seed = title.split(", seed ").next().unwrap_or_default();
    Some(without_seed.to_owned())
}

fn without_middle(text: &str) -> String {
    if text.len() <= 2 * KEPT_BYTES {
        return text.to_owned();
    }
    let start = &text[..text.floor_char_boundary(KEPT_BYTES)];
    let end = &text[text.ceil_char_boundary(text.len() - KEPT_BYTES)..];
    let left_out = text.len() - start.len() - end.len();
    format!("{start}\n[{left_out} bytes are left out]\n{end}")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn silent_starts_seeds_and_the_middle_of_a_flood_are_left_out() {
        let flood = "é".repeat(5000);
        let log = format!(
            "=== a step, at 2030-01-01T00:00:00Z\n\
             === game 1 against easy, seed 77, as blue, among ada, easy, at 2030-01-01T00:00:00Z\n\
             === my own banner ===\n{flood}\n\
             === another step, at 2030-01-01T00:00:00Z\n"
        );
        let [section] = sections(&log).try_into().unwrap();
        assert_eq!(section.title, "game 1 against easy");
        assert!(section.text.starts_with("=== my own banner ===\néé"));
        assert!(section.text.contains("\n[5926 bytes are left out]\n"));
    }
}
