//! Runs a command in `sh` and in a process group of its own, as on macOS.

use std::io;
use std::os::unix::process::CommandExt;
use std::process::{ExitStatus, Stdio};

use rustix::process::{Pid, Signal, kill_process_group};
use tokio::process::{Child, ChildStderr, ChildStdout, Command};

/// A running shell. Dropping it kills every process in its group.
pub(super) struct Shell {
    process: Child,
    _group: ProcessGroup,
}

impl Shell {
    pub fn command(text: &str) -> Command {
        let mut command = Command::new("sh");
        command.arg("-c").arg(text);
        command
    }

    pub fn spawn(mut command: Command) -> io::Result<Self> {
        let group = ProcessGroup::new()?;
        let process = command.process_group(group.leader.id() as i32).spawn()?;
        Ok(Self { process, _group: group })
    }

    pub fn take_stdout(&mut self) -> Option<ChildStdout> {
        self.process.stdout.take()
    }

    pub fn take_stderr(&mut self) -> Option<ChildStderr> {
        self.process.stderr.take()
    }

    /// Waits for the shell itself, and not for what it has left running.
    pub async fn wait(&mut self) -> io::Result<ExitStatus> {
        self.process.wait().await
    }
}

/// A process group, led by a shell that kills it when a pipe from us closes. So the group ends
/// even if we are killed with no chance to clean up.
struct ProcessGroup {
    leader: std::process::Child,
}

impl ProcessGroup {
    fn new() -> io::Result<Self> {
        let leader = std::process::Command::new("sh")
            .args(["-c", "read _; kill -s KILL 0"])
            .process_group(0)
            .stdin(Stdio::piped())
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()?;
        Ok(Self { leader })
    }
}

impl Drop for ProcessGroup {
    fn drop(&mut self) {
        _ = kill_process_group(Pid::from_child(&self.leader), Signal::KILL);
        _ = self.leader.wait();
    }
}
