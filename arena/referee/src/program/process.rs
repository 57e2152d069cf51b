//! A running program: how it ends, and what it has printed.

use std::io;
use std::path::{Path, PathBuf};
use std::process::{ExitStatus, Stdio};
use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;
use tokio::io::{AsyncRead, AsyncReadExt};
use tokio::process::{Child, Command};
use tokio::time::timeout;
use tokio_util::task::TaskTracker;

use super::log::LogSection;
use super::output::RecentOutput;
use super::ports::PortGuard;
use super::process_tree::ProcessTree;
use super::script_encoding::find_script_problem;

/// How long a program whose connection has closed gets to exit by itself.
pub(crate) const EXIT_TIMEOUT: Duration = Duration::from_secs(1);
/// Long enough for what a program has already printed to reach us.
pub(crate) const FLUSH_TIMEOUT: Duration = Duration::from_millis(100);
/// Comes before a program's own output in the text of a fault.
pub(crate) const LAST_OUTPUT_PREFIX: &str = "; its last output: ";

const READ_BUFFER_SIZE: usize = 16 * 1024;

/// A running command. Dropping it kills every process that the command started.
pub(crate) struct Process {
    child: Child,
    command: String,
    directory: PathBuf,
    output: Arc<Mutex<Output>>,
    /// The tasks that read its stdout and its stderr.
    readers: TaskTracker,
    _tree: ProcessTree,
    /// Fields drop in order, so these ports are unlocked only after the tree has been killed.
    port_guards: Vec<PortGuard>,
}

/// Where a process's output goes.
struct Output {
    log: Option<LogSection>,
    stdout: RecentOutput,
    stderr: RecentOutput,
}

#[derive(Clone, Copy)]
enum Stream {
    Stdout,
    Stderr,
}

impl Process {
    /// Runs `command` in a shell. Its output is copied to `log`, if there is one.
    pub(super) fn spawn(
        command: String,
        directory: &Path,
        log: Option<LogSection>,
        run_marker: &str,
    ) -> io::Result<Self> {
        let mut shell = shell_command(&command);
        shell.current_dir(directory);
        shell.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let (mut child, tree) = ProcessTree::spawn(&mut shell, run_marker)?;

        let output = Arc::new(Mutex::new(Output::new(log)));
        let readers = TaskTracker::new();
        if let Some(pipe) = child.stdout.take() {
            readers.spawn(read_to_end(pipe, Stream::Stdout, Arc::clone(&output)));
        }
        if let Some(pipe) = child.stderr.take() {
            readers.spawn(read_to_end(pipe, Stream::Stderr, Arc::clone(&output)));
        }
        readers.close();

        Ok(Self {
            child,
            command,
            directory: directory.to_owned(),
            output,
            readers,
            _tree: tree,
            port_guards: Vec::new(),
        })
    }

    /// Keeps these ports locked for as long as the process lives.
    pub(super) fn hold_ports(&mut self, guards: Vec<PortGuard>) {
        self.port_guards = guards;
    }

    /// Waits for it to exit with an error. After a successful exit this waits for ever, since a
    /// start script may exit and leave the real program running.
    pub async fn wait_for_failure(&mut self) {
        let has_succeeded = self.child.wait().await.is_ok_and(|status| status.success());
        if has_succeeded {
            std::future::pending().await
        }
    }

    /// Waits until it has exited and its output has ended. `None` if that takes over `limit`.
    pub async fn wait_for_exit(&mut self, limit: Duration) -> Option<ExitStatus> {
        let ending = async { tokio::join!(self.child.wait(), self.readers.wait()) };
        let (status, ()) = timeout(limit, ending).await.ok()?;
        status.ok()
    }

    /// Adds to `problem` how the program ended, and its exception or its last line.
    pub async fn explain(&mut self, mut problem: String) -> String {
        if let Some(status) = self.wait_for_exit(EXIT_TIMEOUT).await {
            problem += &format!(", and ended with {status}");
        }
        if let Some(script_problem) = find_script_problem(&self.command, &self.directory) {
            problem += &format!("; {script_problem}");
        }
        if let Some(summary) = self.output.lock().most_useful_stream().summary() {
            problem += &format!("{LAST_OUTPUT_PREFIX}{summary}");
        }
        problem
    }

    /// The last exceptions that it has printed, on one line.
    pub fn last_exceptions(&self) -> Option<String> {
        self.output.lock().most_useful_stream().exceptions()
    }

    /// How many exceptions it has printed, on both streams.
    pub fn exception_count(&self) -> usize {
        let output = self.output.lock();
        output.stdout.exception_count() + output.stderr.exception_count()
    }

    /// The last lines that it has printed, if any.
    pub fn last_lines(&self) -> Option<String> {
        let mut output = self.output.lock();
        let stream = output.most_useful_stream();
        if stream.is_empty() { None } else { Some(stream.last_lines()) }
    }
}

impl Output {
    fn new(log: Option<LogSection>) -> Self {
        Self { log, stdout: RecentOutput::default(), stderr: RecentOutput::default() }
    }

    fn add(&mut self, stream: Stream, bytes: &[u8]) {
        if let Some(log) = &mut self.log {
            log.write(bytes);
        }
        match stream {
            Stream::Stdout => self.stdout.add(bytes),
            Stream::Stderr => self.stderr.add(bytes),
        }
    }

    /// The stream that has an exception, or else the one that has anything. A tie goes to stderr.
    fn most_useful_stream(&mut self) -> &RecentOutput {
        self.stdout.finish_line();
        self.stderr.finish_line();

        if self.stderr.has_exception() {
            &self.stderr
        } else if self.stdout.has_exception() || self.stderr.is_empty() {
            &self.stdout
        } else {
            &self.stderr
        }
    }
}

/// A command that gives `command` to the system's shell.
fn shell_command(command: &str) -> Command {
    let shell_name = if cfg!(windows) { "cmd" } else { "sh" };
    let flag = if cfg!(windows) { "/C" } else { "-c" };
    let mut shell = Command::new(shell_name);
    shell.args([flag, command]);
    shell
}

/// Reads a pipe to its end, so that a program that prints a lot is never blocked.
async fn read_to_end(mut pipe: impl AsyncRead + Unpin, stream: Stream, output: Arc<Mutex<Output>>) {
    let mut buffer = vec![0; READ_BUFFER_SIZE];
    while let Ok(length) = pipe.read(&mut buffer).await
        && length > 0
    {
        output.lock().add(stream, &buffer[..length]);
    }
}
