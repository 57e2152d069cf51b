use std::path::{Path, PathBuf};
use std::process::{ExitStatus, Stdio};
use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;
use tokio::io::{AsyncRead, AsyncReadExt};
use tokio::process::{Child, Command};
use tokio::sync::OwnedMutexGuard;
use tokio::time::timeout;
use tokio_util::task::TaskTracker;
use tracing::warn;
use turnwire_core::excerpt;

use super::command::script_problem;
use super::log::RunLog;
use super::output::Tail;
use super::tree::Tree;
use crate::{ArenaError, RunContext};

/// How long a program whose connection has closed gets to exit by itself.
pub(crate) const TIME_TO_EXIT: Duration = Duration::from_secs(1);
/// Enough for what a program has already printed to reach us.
pub(crate) const TIME_TO_FLUSH: Duration = Duration::from_millis(100);
/// Introduces a program's own words in a fault's text.
pub(crate) const LAST_OUTPUT: &str = "; its last output: ";

/// A running command. Dropping it ends all that it started.
pub(crate) struct Process {
    child: Child,
    command: String,
    directory: PathBuf,
    output: Arc<Mutex<Output>>,
    readers: TaskTracker,
    _tree: Tree,
    /// Released only after the tree has been ended, since fields drop in order.
    pub port_claims: Vec<OwnedMutexGuard<()>>,
}

struct Output {
    log: Option<RunLog>,
    /// Of stdout, and of stderr.
    tails: [Tail; 2],
}

impl Process {
    /// Starts `command` for the entrant called `name`. `title` heads its output in the log.
    pub fn start(
        command: String,
        directory: &Path,
        name: &str,
        title: &str,
        context: &RunContext,
    ) -> Result<Self, ArenaError> {
        let log = context.settings.logs.as_deref().and_then(|folder| {
            let begun = context.open_logs.begin(folder, name, title);
            begun
                .inspect_err(|error| {
                    warn!("the log of {} cannot be written: {error}", excerpt(name))
                })
                .ok()
        });
        let (shell, flag) = if cfg!(windows) { ("cmd", "/C") } else { ("sh", "-c") };
        let mut shell = Command::new(shell);
        shell.args([flag, &command]).current_dir(directory);
        shell.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let (mut child, tree) =
            Tree::spawn(&mut shell, &context.marker).map_err(ArenaError::Start)?;

        let output = Arc::new(Mutex::new(Output { log, tails: Default::default() }));
        let readers = TaskTracker::new();
        if let (Some(stdout), Some(stderr)) = (child.stdout.take(), child.stderr.take()) {
            readers.spawn(keep(stdout, 0, Arc::clone(&output)));
            readers.spawn(keep(stderr, 1, Arc::clone(&output)));
        }
        readers.close();
        let directory = directory.to_owned();
        Ok(Self {
            child,
            command,
            directory,
            output,
            readers,
            _tree: tree,
            port_claims: Vec::new(),
        })
    }

    /// Waits for it to exit with an error. A launcher may exit well, and leave the real program running.
    pub async fn fails(&mut self) {
        if self.child.wait().await.is_ok_and(|status| status.success()) {
            std::future::pending().await
        }
    }

    /// Waits until it has exited and nothing that it started can print, for as long as `patience`.
    pub async fn wait(&mut self, patience: Duration) -> Option<ExitStatus> {
        let ended =
            timeout(patience, async { tokio::join!(self.child.wait(), self.readers.wait()) });
        ended.await.ok()?.0.ok()
    }

    /// Adds to `what` went wrong how the program ended, and its exception or its last line.
    pub async fn explain(&mut self, mut what: String) -> String {
        if let Some(status) = self.wait(TIME_TO_EXIT).await {
            what += &format!(", and ended with {status}");
        }
        if let Some(problem) = script_problem(&self.command, &self.directory) {
            what += &format!("; {problem}");
        }
        match self.read_tail(Tail::headline) {
            Some(headline) => format!("{what}{LAST_OUTPUT}{headline}"),
            None => what,
        }
    }

    /// The last exceptions that it has printed, on one line.
    pub fn exception(&self) -> Option<String> {
        self.read_tail(|tail| tail.headline().filter(|_| tail.exception_count > 0))
    }

    pub fn exception_count(&self) -> usize {
        self.output.lock().tails.iter().map(|tail| tail.exception_count).sum()
    }

    /// The last lines that it has printed, if any.
    pub fn last_lines(&self) -> Option<String> {
        self.read_tail(|tail| (!tail.is_empty()).then(|| tail.last_lines()))
    }

    /// Reads the stream that has an exception, or else the one that has anything: stderr if both do.
    fn read_tail<T>(&self, read: impl FnOnce(&Tail) -> Option<T>) -> Option<T> {
        let mut output = self.output.lock();
        output.tails.iter_mut().for_each(Tail::end_line);
        let worth = |tail: &&Tail| (tail.exception_count > 0, !tail.is_empty());
        read(output.tails.iter().max_by_key(worth)?)
    }
}

/// Reads a pipe to its end, so that a talkative program is never blocked.
async fn keep(mut pipe: impl AsyncRead + Unpin, stream: usize, output: Arc<Mutex<Output>>) {
    let mut buffer = vec![0; 16 * 1024];
    while let Ok(length @ 1..) = pipe.read(&mut buffer).await {
        let mut output = output.lock();
        if let Some(log) = &mut output.log {
            log.write(&buffer[..length]);
        }
        output.tails[stream].add(&buffer[..length]);
    }
}
