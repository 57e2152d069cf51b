//! Kills a program together with every process that it started, on each kind of system.

use std::io;

use tokio::process::{Child, Command};

/// The environment variable that holds a process's marker. Its children inherit it.
const MARKER_VARIABLE: &str = "TURNWIRE_STARTED_BY";

/// All the processes that descend from one command. Dropping it kills them.
pub(super) struct ProcessTree {
    /// The run's marker, followed by a part that only this tree has.
    marker: String,
    group: system::ProcessGroup,
}

impl ProcessTree {
    /// Starts `command`, and returns its process and the tree that this process is the root of.
    pub fn spawn(command: &mut Command, run_marker: &str) -> io::Result<(Child, Self)> {
        let marker = format!("{run_marker}/{}", random_marker());
        command.env(MARKER_VARIABLE, &marker);
        let (child, group) = system::ProcessGroup::spawn(command)?;
        Ok((child, Self { marker, group }))
    }
}

impl Drop for ProcessTree {
    fn drop(&mut self) {
        self.group.kill();
        kill_marked_processes(&self.marker);
    }
}

/// A marker that no other process has.
pub(super) fn random_marker() -> String {
    format!("{:016x}", rand::random::<u64>())
}

/// Kills every process whose marker starts with `marker`, even one that has left its group.
#[cfg(target_os = "linux")]
pub(super) fn kill_marked_processes(marker: &str) {
    use rustix::process::{Pid, Signal, kill_process};

    let Ok(entries) = std::fs::read_dir("/proc") else { return };
    let assignment = format!("{MARKER_VARIABLE}={marker}");
    for entry in entries.flatten() {
        // Each process has a folder there, which is named by its id.
        let number = entry.file_name().to_str().and_then(|name| name.parse().ok());
        let Some(pid) = number.and_then(Pid::from_raw) else { continue };

        let environment = std::fs::read(entry.path().join("environ")).unwrap_or_default();
        let mut variables = environment.split(|&byte| byte == 0);
        if variables.any(|variable| variable.starts_with(assignment.as_bytes())) {
            _ = kill_process(pid, Signal::KILL);
        }
    }
}

/// Does nothing, since only Linux shows us the environment of other processes.
#[cfg(not(target_os = "linux"))]
pub(super) fn kill_marked_processes(_marker: &str) {}

#[cfg(unix)]
mod system {
    use std::io;
    use std::os::unix::process::CommandExt;
    use std::process::Stdio;

    use rustix::process::{Pid, Signal, kill_process_group};
    use tokio::process::{Child, Command};

    /// A process group, led by a shell that kills it when a pipe from us closes. So the group ends
    /// even if we are killed with no chance to clean up.
    pub struct ProcessGroup {
        leader: std::process::Child,
    }

    impl ProcessGroup {
        pub fn spawn(command: &mut Command) -> io::Result<(Child, Self)> {
            let leader = std::process::Command::new("sh")
                .args(["-c", "read _; kill -s KILL 0"])
                .process_group(0)
                .stdin(Stdio::piped())
                .stdout(Stdio::null())
                .stderr(Stdio::null())
                .spawn()?;
            let mut group = Self { leader };

            command.process_group(group.leader.id() as i32);
            match command.spawn() {
                Ok(child) => Ok((child, group)),
                Err(error) => {
                    group.kill();
                    Err(error)
                }
            }
        }

        pub fn kill(&mut self) {
            _ = kill_process_group(Pid::from_child(&self.leader), Signal::KILL);
            _ = self.leader.wait();
        }
    }
}

#[cfg(not(unix))]
mod system {
    use std::io;

    use tokio::process::{Child, Command};

    /// A process and its descendants, which `taskkill` finds from its id.
    pub struct ProcessGroup {
        root_id: Option<u32>,
    }

    impl ProcessGroup {
        pub fn spawn(command: &mut Command) -> io::Result<(Child, Self)> {
            let child = command.spawn()?;
            let group = Self { root_id: child.id() };
            Ok((child, group))
        }

        pub fn kill(&mut self) {
            if let Some(id) = self.root_id.take() {
                _ = std::process::Command::new("taskkill")
                    .args(["/T", "/F", "/PID", &id.to_string()])
                    .output();
            }
        }
    }
}
