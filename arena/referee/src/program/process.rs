//! A running program: how it ends, and what it has printed.

use std::path::{Path, PathBuf};
use std::process::ExitStatus;
use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;
use tokio::io::{AsyncRead, AsyncReadExt};
use tokio::time::timeout;
use tokio_util::task::TaskTracker;
use turnwire_core::Fault;
use turnwire_sandbox::{ProcessTree, Started, Violation};

use super::log::LogSection;
use super::output::RecentOutput;
use super::port_locks::PortGuard;
use super::script_encoding::find_script_problem;

/// How long a program whose connection has closed gets to exit by itself.
pub(crate) const EXIT_TIMEOUT: Duration = Duration::from_secs(1);
/// Long enough for what a program has already printed to reach us.
pub(crate) const FLUSH_TIMEOUT: Duration = Duration::from_millis(100);
/// Comes before a program's own output in the text of a fault.
pub(crate) const LAST_OUTPUT_PREFIX: &str = "; its last output: ";

const READ_BUFFER_SIZE: usize = 16 * 1024;
/// Java throws this when its heap is full. The sandbox fits that heap to the memory limit.
const JAVA_OUT_OF_MEMORY: &str = "java.lang.OutOfMemoryError: Java heap space";

/// The text of a fault, without what it quotes of a program's output.
pub fn without_output(fault: &str) -> &str {
    fault.split_once(LAST_OUTPUT_PREFIX).map_or(fault, |(description, _output)| description)
}

/// A running command. Dropping it kills every process that the command started.
pub(crate) struct Process {
    pub tree: ProcessTree,
    command: String,
    directory: PathBuf,
    output: Arc<Mutex<Output>>,
    /// The tasks that read its stdout and its stderr.
    readers: TaskTracker,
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
    /// Follows a `command` that has been started. Its output is copied to `log`, if there is one.
    pub(super) fn new(
        started: Started,
        command: String,
        directory: &Path,
        log: Option<LogSection>,
    ) -> Self {
        let output = Arc::new(Mutex::new(Output::new(log)));
        let readers = TaskTracker::new();
        readers.spawn(read_to_end(started.stdout, Stream::Stdout, Arc::clone(&output)));
        readers.spawn(read_to_end(started.stderr, Stream::Stderr, Arc::clone(&output)));
        readers.close();

        let directory = directory.to_owned();
        Self { tree: started.tree, command, directory, output, readers, port_guards: Vec::new() }
    }

    /// Keeps these ports locked for as long as the process lives.
    pub(super) fn hold_ports(&mut self, guards: Vec<PortGuard>) {
        self.port_guards = guards;
    }

    pub(super) fn release_ports(&mut self) {
        self.port_guards.clear();
    }

    /// Waits for it to exit with an error, or to be killed for passing a limit. A successful exit
    /// does not count, since a start script may exit and leave the real program running.
    pub async fn wait_for_failure(&self) {
        let has_succeeded = self.tree.wait_for_shell().await.is_some_and(|status| status.success());
        if has_succeeded {
            self.tree.wait_for_all().await;
            if self.tree.violation().is_none() {
                std::future::pending().await
            }
        }
    }

    /// Waits until it has exited and its output has ended. `None` if that takes over `limit`.
    pub async fn wait_for_exit(&self, limit: Duration) -> Option<ExitStatus> {
        let ending = async { tokio::join!(self.tree.wait_for_shell(), self.readers.wait()) };
        let (status, ()) = timeout(limit, ending).await.ok()?;
        status
    }

    /// The fault of having passed a limit of the sandbox. It is the cause of any other fault.
    pub fn limit_fault(&self) -> Option<Fault> {
        let violation = self.tree.violation().or_else(|| self.java_memory_violation())?;
        Some(match violation {
            Violation::Memory(_) => Fault::Memory(violation.to_string()),
            _ => Fault::Failed(violation.to_string()),
        })
    }

    fn java_memory_violation(&self) -> Option<Violation> {
        let limits = self.tree.limits()?;
        let is_out_of_memory = self.last_exceptions()?.contains(JAVA_OUT_OF_MEMORY);
        is_out_of_memory.then_some(Violation::Memory(limits.memory))
    }

    /// Adds to `problem` how the program ended, and its exception or its last line.
    pub async fn explain(&self, mut problem: String) -> String {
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

/// Reads a pipe to its end, so that a program that prints a lot is never blocked.
async fn read_to_end(mut pipe: impl AsyncRead + Unpin, stream: Stream, output: Arc<Mutex<Output>>) {
    let mut buffer = vec![0; READ_BUFFER_SIZE];
    while let Ok(length) = pipe.read(&mut buffer).await
        && length > 0
    {
        output.lock().add(stream, &buffer[..length]);
    }
}
