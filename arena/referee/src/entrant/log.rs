//! The file that keeps what one entrant's program prints, game after game.

use std::collections::HashMap;
use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Weak};
use std::time::SystemTime;

use parking_lot::Mutex;
use turnwire_core::printable;

use crate::naming::file_name;

/// How much of its output one run of a program may add to its log.
const LONGEST_RUN: usize = 1 << 20;

/// The logs that are open. Games that run side by side share an entrant's log.
#[derive(Default)]
pub(crate) struct OpenLogs(Mutex<HashMap<PathBuf, Weak<Mutex<LogFile>>>>);

struct LogFile {
    file: File,
    runs: u64,
    /// The run that wrote last.
    writer: u64,
    is_in_mid_line: bool,
}

/// One run's part of a log.
pub(super) struct RunLog {
    log: Arc<Mutex<LogFile>>,
    run: u64,
    title: String,
    length: usize,
}

impl OpenLogs {
    /// Begins a run in the log of the entrant called `name`, with a line that has its `title`.
    pub(super) fn begin(&self, folder: &Path, name: &str, title: &str) -> io::Result<RunLog> {
        let log = self.open(folder, name)?;
        let title = printable(title);
        let run = {
            let mut log = log.lock();
            log.runs += 1;
            log.writer = log.runs;
            let now = humantime::format_rfc3339_seconds(SystemTime::now());
            log.mark(&format!("{title}, at {now}"));
            log.runs
        };
        Ok(RunLog { log, run, title, length: 0 })
    }

    fn open(&self, folder: &Path, name: &str) -> io::Result<Arc<Mutex<LogFile>>> {
        let path = folder.join(format!("{}.log", file_name(name)));
        let mut open = self.0.lock();
        if let Some(log) = open.get(&path).and_then(Weak::upgrade) {
            return Ok(log);
        }
        std::fs::create_dir_all(folder)?;
        let file = File::options().create(true).append(true).open(&path)?;
        let log = Arc::new(Mutex::new(LogFile { file, runs: 0, writer: 0, is_in_mid_line: false }));
        open.insert(path, Arc::downgrade(&log));
        Ok(log)
    }
}

impl LogFile {
    fn write(&mut self, bytes: &[u8]) {
        // A log that cannot be written must not cost the player its game.
        _ = self.file.write_all(bytes);
        self.is_in_mid_line = !bytes.ends_with(b"\n");
    }

    fn end_line(&mut self) {
        if self.is_in_mid_line {
            self.write(b"\n");
        }
    }

    fn mark(&mut self, text: &str) {
        self.end_line();
        self.write(format!("=== {text}\n").as_bytes());
    }
}

impl Drop for LogFile {
    fn drop(&mut self) {
        self.end_line();
    }
}

impl RunLog {
    pub fn write(&mut self, bytes: &[u8]) {
        let kept = &bytes[..bytes.len().min(LONGEST_RUN - self.length)];
        if kept.is_empty() {
            return;
        }
        let mut log = self.log.lock();
        if std::mem::replace(&mut log.writer, self.run) != self.run {
            log.mark(&format!("{}, continued", self.title));
        }
        log.write(kept);
        self.length += kept.len();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn games_that_overlap_can_be_told_apart() {
        let folder = tempfile::tempdir().unwrap();
        let logs = OpenLogs::default();
        let mut first = logs.begin(folder.path(), "ada", "game 1").unwrap();
        first.write(b"a");
        let mut second = logs.begin(folder.path(), "ada", "game\n2").unwrap();
        second.write(b"b\n");
        first.write(b"c");
        drop((first, second));

        let text = std::fs::read_to_string(folder.path().join("ada.log")).unwrap();
        let lines = Vec::from_iter(text.lines().map(|line| line.split(", at ").next().unwrap()));
        assert_eq!(lines, ["=== game 1", "a", r"=== game\n2", "b", "=== game 1, continued", "c"]);
        assert!(text.ends_with('\n'));
    }
}
