//! Runs a command in `cmd` and in a job object, which is how Windows groups processes.

use std::io;
use std::process::ExitStatus;

use process_wrap::tokio::{ChildWrapper, CommandWrap, JobObject, KillOnDrop};
use tokio::process::{ChildStderr, ChildStdout, Command};

/// A running shell. Windows kills every process in its job when our handle to the job closes. That
/// happens when this is dropped, and also if we are killed with no chance to clean up.
pub(super) struct Shell {
    job: Box<dyn ChildWrapper>,
}

impl Shell {
    pub fn command(text: &str) -> Command {
        let mut command = Command::new("cmd");
        // `/D` skips the user's start-up commands. `/S` removes only the outer pair of quotes.
        command.args(["/D", "/S", "/C"]);
        // `arg` would put a backslash before each quote, which `cmd` does not understand.
        command.raw_arg(format!("\"{text}\""));
        command
    }

    pub fn spawn(command: Command) -> io::Result<Self> {
        let job = CommandWrap::from(command).wrap(KillOnDrop).wrap(JobObject).spawn()?;
        Ok(Self { job })
    }

    pub fn take_stdout(&mut self) -> Option<ChildStdout> {
        self.job.stdout().take()
    }

    pub fn take_stderr(&mut self) -> Option<ChildStderr> {
        self.job.stderr().take()
    }

    /// Waits for the shell itself, and not for what it has left running.
    pub async fn wait(&mut self) -> io::Result<ExitStatus> {
        self.job.inner_mut().wait().await
    }
}
