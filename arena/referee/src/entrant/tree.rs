//! ConversationError a program with all that it started, on each kind of system.

use std::io;

use tokio::process::{Child, Command};

const MARKER_VARIABLE: &str = "TURNWIRE_STARTED_BY";

/// The processes that stem from one command. Dropping it ends them.
pub(super) struct Tree {
    marker: String,
    group: system::Group,
}

impl Tree {
    pub fn spawn(command: &mut Command, run: &str) -> io::Result<(Child, Self)> {
        let marker = format!("{run}/{:016x}", rand::random::<u64>());
        let (child, group) = system::Group::spawn(command.env(MARKER_VARIABLE, &marker))?;
        Ok((child, Self { marker, group }))
    }
}

impl Drop for Tree {
    fn drop(&mut self) {
        self.group.end();
        end_strays(&self.marker);
    }
}

/// Ends the processes that we started under `marker`, and that left their group. Only Linux shows
/// which those are.
pub(crate) fn end_strays(marker: &str) {
    #[cfg(target_os = "linux")]
    for entry in std::fs::read_dir("/proc").into_iter().flatten().flatten() {
        use rustix::process::{Pid, Signal, kill_process};
        let Some(pid) =
            entry.file_name().to_str().and_then(|name| Pid::from_raw(name.parse().ok()?))
        else {
            continue;
        };
        let environment = std::fs::read(entry.path().join("environ")).unwrap_or_default();
        let wanted = format!("{MARKER_VARIABLE}={marker}");
        if environment
            .split(|&byte| byte == 0)
            .any(|variable| variable.starts_with(wanted.as_bytes()))
        {
            _ = kill_process(pid, Signal::KILL);
        }
    }
    #[cfg(not(target_os = "linux"))]
    let _ = marker;
}

#[cfg(unix)]
mod system {
    use std::io;
    use std::os::unix::process::CommandExt;
    use std::process::Stdio;

    use rustix::process::{Pid, Signal, kill_process_group};
    use tokio::process::{Child, Command};

    /// A process group, led by a shell that kills it when a pipe from us closes. So the group ends
    /// even if we are killed outright.
    pub struct Group(std::process::Child);

    impl Group {
        pub fn spawn(command: &mut Command) -> io::Result<(Child, Self)> {
            let mut leader = std::process::Command::new("sh");
            leader.args(["-c", "read _; kill -s KILL 0"]).process_group(0);
            let mut group = Self(
                leader.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).spawn()?,
            );
            let child =
                command.process_group(group.0.id() as i32).spawn().inspect_err(|_| group.end())?;
            Ok((child, group))
        }

        pub fn end(&mut self) {
            _ = kill_process_group(Pid::from_child(&self.0), Signal::KILL);
            _ = self.0.wait();
        }
    }
}

#[cfg(not(unix))]
mod system {
    use std::io;

    use tokio::process::{Child, Command};

    pub struct Group(Option<u32>);

    impl Group {
        pub fn spawn(command: &mut Command) -> io::Result<(Child, Self)> {
            let child = command.spawn()?;
            let group = Self(child.id());
            Ok((child, group))
        }

        pub fn end(&mut self) {
            if let Some(id) = self.0.take() {
                _ = std::process::Command::new("taskkill")
                    .args(["/T", "/F", "/PID", &id.to_string()])
                    .output();
            }
        }
    }
}
