use std::fs::{self, File};
use std::io::Write;
use std::path::Path;
use std::process::Stdio;
use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;
use tokio::io::{AsyncRead, AsyncReadExt};
use tokio::process::{Child, Command};
use tokio::sync::OwnedMutexGuard;
use tokio::time::timeout;
use tokio_util::task::TaskTracker;
use turnwire_core::printable;

use super::tree::Tree;
use crate::naming::file_name;
use crate::{ArenaError, Venue};

/// How much of its output one run of a program may add to its log.
const LONGEST_LOG: usize = 1 << 20;
/// How much of the end of its output is quoted when it fails.
const LAST_WORDS: usize = 300;
/// How long a program whose connection has closed gets to finish by itself.
const GRACE: Duration = Duration::from_millis(100);

/// A running command. Dropping it ends all that it started.
pub(crate) struct Process {
    child: Child,
    output: Arc<Mutex<Output>>,
    readers: TaskTracker,
    _tree: Tree,
    /// Released only after the tree has been ended, since fields drop in order.
    pub port_claim: Option<OwnedMutexGuard<()>>,
}

struct Output {
    log: Option<File>,
    length: usize,
    last_words: Vec<u8>,
}

impl Process {
    pub fn start(
        command: &str,
        directory: Option<&Path>,
        name: &str,
        venue: &Venue,
    ) -> Result<Self, ArenaError> {
        let log = venue.terms.logs.as_deref().map(|folder| open_log(folder, name)).transpose()?;
        let (shell, flag) = if cfg!(windows) { ("cmd", "/C") } else { ("sh", "-c") };
        let mut shell = Command::new(shell);
        shell.args([flag, command]).current_dir(directory.unwrap_or(Path::new(".")));
        shell.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let (mut child, tree) =
            Tree::spawn(&mut shell, &venue.marker).map_err(ArenaError::Start)?;

        let output = Arc::new(Mutex::new(Output { log, length: 0, last_words: Vec::new() }));
        let readers = TaskTracker::new();
        if let (Some(stdout), Some(stderr)) = (child.stdout.take(), child.stderr.take()) {
            readers.spawn(keep(stdout, Arc::clone(&output)));
            readers.spawn(keep(stderr, Arc::clone(&output)));
        }
        readers.close();
        Ok(Self { child, output, readers, _tree: tree, port_claim: None })
    }

    /// Waits for it to exit with an error. A launcher may exit well, and leave the real program running.
    pub async fn fails(&mut self) {
        if self.child.wait().await.is_ok_and(|status| status.success()) {
            std::future::pending().await
        }
    }

    /// Adds to `what` went wrong how the program ended, and the last that it printed.
    pub async fn explain(&mut self, mut what: String) -> String {
        if let Ok((Ok(status), ())) =
            timeout(GRACE, async { tokio::join!(self.child.wait(), self.readers.wait()) }).await
        {
            what += &format!(", and ended with {status}");
        }
        match String::from_utf8_lossy(&self.output.lock().last_words).trim() {
            "" => what,
            last_words => format!("{what}; its last output: {}", printable(last_words)),
        }
    }

    /// Lets it say its last words, and ends it.
    pub async fn end(self) {
        if self.output.lock().log.is_some() && self.port_claim.is_none() {
            _ = timeout(GRACE, self.readers.wait()).await;
        }
    }
}

/// Reads a pipe to its end, so that a talkative program is never blocked.
async fn keep(mut pipe: impl AsyncRead + Unpin, output: Arc<Mutex<Output>>) {
    let mut buffer = vec![0; 16 * 1024];
    while let Ok(length @ 1..) = pipe.read(&mut buffer).await {
        let mut output = output.lock();
        let room = LONGEST_LOG.saturating_sub(output.length);
        if let Some(log) = &mut output.log {
            // A log that cannot be written must not cost the player its game.
            _ = log.write_all(&buffer[..length.min(room)]);
        }
        output.length += length;
        output.last_words.extend_from_slice(&buffer[length.saturating_sub(LAST_WORDS)..length]);
        let excess = output.last_words.len().saturating_sub(LAST_WORDS);
        output.last_words.drain(..excess);
    }
}

fn open_log(folder: &Path, name: &str) -> Result<File, ArenaError> {
    let path = folder.join(format!("{}.log", file_name(name)));
    fs::create_dir_all(folder)
        .and_then(|()| File::options().create(true).append(true).open(&path))
        .map_err(ArenaError::file(&path))
}
