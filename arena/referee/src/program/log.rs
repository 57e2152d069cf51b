//! The file that keeps what one entrant's program prints, game after game.

use std::collections::HashMap;
use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Weak};
use std::time::SystemTime;

use parking_lot::Mutex;
use turnwire_core::printable;

use crate::file_name::file_name;

/// How many bytes one process may add to its log. The rest of its output is dropped.
const MAX_BYTES_PER_PROCESS: usize = 1 << 20;

/// The log files that are open. Games that run side by side share an entrant's file.
#[derive(Default)]
pub(super) struct OpenLogs {
    by_path: Mutex<HashMap<PathBuf, Weak<Mutex<LogFile>>>>,
}

/// One entrant's log. Each process has a section of it, which starts with a heading.
struct LogFile {
    file: File,
    /// How many sections have begun since the file was opened. They are numbered from 1.
    section_count: u64,
    /// The number of the section that wrote last.
    current_section: u64,
    has_unfinished_line: bool,
}

/// One process's part of a log.
pub(super) struct LogSection {
    log: Arc<Mutex<LogFile>>,
    number: u64,
    title: String,
    bytes_written: usize,
}

/// The log in `folder` of the entrant called `name`.
pub fn log_path(folder: &Path, name: &str) -> PathBuf {
    folder.join(format!("{}.log", file_name(name)))
}

impl OpenLogs {
    /// Begins a section, headed by `title`, in the log of the entrant called `name`.
    pub fn begin_section(&self, folder: &Path, name: &str, title: &str) -> io::Result<LogSection> {
        let log = self.get_or_open(folder, name)?;
        let title = printable(title);
        let number = log.lock().begin_section(&title);
        Ok(LogSection { log, number, title, bytes_written: 0 })
    }

    fn get_or_open(&self, folder: &Path, name: &str) -> io::Result<Arc<Mutex<LogFile>>> {
        let path = log_path(folder, name);
        let mut by_path = self.by_path.lock();
        if let Some(log) = by_path.get(&path).and_then(Weak::upgrade) {
            return Ok(log);
        }

        std::fs::create_dir_all(folder)?;
        let log = Arc::new(Mutex::new(LogFile::open(&path)?));
        by_path.insert(path, Arc::downgrade(&log));
        Ok(log)
    }
}

impl LogFile {
    fn open(path: &Path) -> io::Result<Self> {
        // An entrant may have put a pipe there, and to open that would wait for a reader.
        if path.exists() && !path.is_file() {
            return Err(io::Error::other("it is not a regular file"));
        }
        let file = File::options().create(true).append(true).open(path)?;
        Ok(Self { file, section_count: 0, current_section: 0, has_unfinished_line: false })
    }

    /// Writes the heading of a new section, and returns its number.
    fn begin_section(&mut self, title: &str) -> u64 {
        self.section_count += 1;
        self.current_section = self.section_count;
        let now = humantime::format_rfc3339_seconds(SystemTime::now());
        self.write_heading(&format!("{title}, at {now}"));
        self.current_section
    }

    fn write(&mut self, bytes: &[u8]) {
        // A log that cannot be written must not cost the player its game.
        _ = self.file.write_all(bytes);
        self.has_unfinished_line = !bytes.ends_with(b"\n");
    }

    fn finish_line(&mut self) {
        if self.has_unfinished_line {
            self.write(b"\n");
        }
    }

    fn write_heading(&mut self, text: &str) {
        self.finish_line();
        self.write(format!("=== {text}\n").as_bytes());
    }
}

impl Drop for LogFile {
    fn drop(&mut self) {
        self.finish_line();
    }
}

impl LogSection {
    /// Appends `bytes`. The heading is repeated if another section has written in the meantime.
    pub fn write(&mut self, bytes: &[u8]) {
        let room = MAX_BYTES_PER_PROCESS - self.bytes_written;
        let kept = &bytes[..bytes.len().min(room)];
        if kept.is_empty() {
            return;
        }

        let mut log = self.log.lock();
        if log.current_section != self.number {
            log.current_section = self.number;
            log.write_heading(&format!("{}, continued", self.title));
        }
        log.write(kept);
        self.bytes_written += kept.len();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn without_time(line: &str) -> &str {
        line.split(", at ").next().unwrap()
    }

    #[test]
    fn games_that_overlap_can_be_told_apart() {
        let folder = tempfile::tempdir().unwrap();
        let logs = OpenLogs::default();
        let mut first = logs.begin_section(folder.path(), "ada", "game 1").unwrap();
        first.write(b"a");
        let mut second = logs.begin_section(folder.path(), "ada", "game\n2").unwrap();
        second.write(b"b\n");
        first.write(b"c");
        drop(first);
        drop(second);

        let text = std::fs::read_to_string(folder.path().join("ada.log")).unwrap();
        let lines: Vec<_> = text.lines().map(without_time).collect();
        assert_eq!(lines, ["=== game 1", "a", r"=== game\n2", "b", "=== game 1, continued", "c"]);
        assert!(text.ends_with('\n'));
    }
}
