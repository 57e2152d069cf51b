//! The same interface on systems other than Linux, where a program can only be started and killed.

#[cfg(unix)]
mod unix;
#[cfg(windows)]
mod windows;

use std::io;
use std::net::{TcpListener, TcpStream};
use std::path::Path;
use std::process::{ExitCode, ExitStatus, Stdio};

use tokio::process::{ChildStderr, ChildStdout};
use tokio::sync::Mutex;

#[cfg(unix)]
use self::unix::Shell;
#[cfg(windows)]
use self::windows::Shell;
use crate::{
    Guarantee, Limits, Owner, SandboxError, SandboxOptions, SeatPorts, Socket, StartError,
    Submission, TreeId, Violation,
};

/// Does nothing, since only Linux has helper processes.
pub fn run_as_helper() -> Option<ExitCode> {
    None
}

/// Always answers [`Owner::Unchecked`].
pub fn find_owner(_socket: Socket, _expected: Option<TreeId>) -> Owner {
    Owner::Unchecked
}

/// Always answers no, since this system does not tell.
pub fn is_started_by_us(_socket: Socket) -> bool {
    false
}

/// Does nothing, since no rival is ever found.
pub fn kill_rival(_rival: TreeId) {}

/// Stands for the sole use of a port, which other runs cannot see here.
pub struct Claim;

impl Claim {
    /// Always succeeds.
    pub fn port(_number: u16) -> Option<Self> {
        Some(Self)
    }
}

/// A command that has just been started.
pub struct Started {
    /// Its processes.
    pub tree: ProcessTree,
    /// What it prints.
    pub stdout: ChildStdout,
    /// What it prints as errors.
    pub stderr: ChildStderr,
    /// Is always empty.
    pub listeners: Vec<TcpListener>,
}

/// A command and the processes that it starts. Dropping it kills them.
pub struct ProcessTree {
    shell: Mutex<Shell>,
}

impl ProcessTree {
    /// Runs `command` in the system's shell.
    pub fn start(command: &str, directory: &Path) -> Result<Started, StartError> {
        let folder_error = |cause| StartError::Folder { folder: directory.to_owned(), cause };
        directory.read_dir().map_err(folder_error)?;

        let mut command = Shell::command(command);
        command.current_dir(directory);
        command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut shell = Shell::spawn(command)?;

        let stdout = shell.take_stdout().expect("stdout is piped");
        let stderr = shell.take_stderr().expect("stderr is piped");
        let tree = Self { shell: Mutex::new(shell) };
        Ok(Started { tree, stdout, stderr, listeners: Vec::new() })
    }

    /// Is the same for every command, since no owner is looked for.
    pub fn id(&self) -> TreeId {
        TreeId { root: 0, user: None }
    }

    /// Waits for the command's shell to exit.
    pub async fn wait_for_shell(&self) -> Option<ExitStatus> {
        self.shell.lock().await.wait().await.ok()
    }

    /// Waits for ever, since we do not learn when the last process ends.
    pub async fn wait_for_all(&self) {
        std::future::pending().await
    }

    /// Always fails, since no build is confined.
    pub async fn save_folder(&self) -> io::Result<()> {
        Err(io::ErrorKind::Unsupported.into())
    }

    /// Is always `None`.
    pub fn limits(&self) -> Option<Limits> {
        None
    }

    /// Is always `None`.
    pub fn violation(&self) -> Option<Violation> {
        None
    }

    /// Is always `None`.
    pub fn private_network(&self) -> Option<PrivateNetwork> {
        None
    }

    /// Does nothing.
    pub fn pause(&mut self) {}

    /// Does nothing.
    pub fn resume(&mut self) {}
}

/// Has no values here.
pub enum PrivateNetwork {}

#[allow(missing_docs, reason = "it cannot be called")]
impl PrivateNetwork {
    pub async fn dial(&self, _port: u16) -> io::Result<Option<TcpStream>> {
        match *self {}
    }
}

/// Has no values here.
pub enum Sandbox {}

#[allow(missing_docs, reason = "`new` always fails, so the others cannot be called")]
impl Sandbox {
    pub async fn new(_: SandboxOptions, _: Vec<Submission>) -> Result<Self, SandboxError> {
        let system = std::env::consts::OS;
        Err(SandboxError::Unavailable(format!("the sandbox needs Linux, and this is {system}")))
    }

    pub fn method_name(&self) -> &'static str {
        match *self {}
    }

    pub fn guarantees(&self) -> Vec<Guarantee> {
        match *self {}
    }

    pub fn has_private_networks(&self) -> bool {
        match *self {}
    }

    pub async fn start(
        &self,
        _submission: &Submission,
        _command: &str,
        _ports: SeatPorts,
    ) -> Result<Started, StartError> {
        match *self {}
    }

    pub async fn start_build(&self, _: &Submission, _output: &Path) -> Result<Started, StartError> {
        match *self {}
    }

    pub fn forget(&self, _directory: &Path) {
        match *self {}
    }
}
