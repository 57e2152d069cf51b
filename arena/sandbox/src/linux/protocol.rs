//! What the referee and its helper processes tell each other.

use std::io;
use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::process::Command;

use serde::{Deserialize, Serialize};

use crate::{Limits, SeatPorts, Violation};

/// The environment variable that holds a helper's [`Plan`], as JSON.
pub const PLAN_VARIABLE: &str = "TURNWIRE_HELPER_PLAN";
/// The user and the group that a program has in its own namespaces.
pub const NOBODY: u32 = 65534;

/// A kind of helper process. It is our own executable, and learns its kind from its name.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Helper {
    /// Starts one command, and ends it.
    Supervisor,
    /// Does the supervisor's work from inside new namespaces, as their first process.
    Init,
    /// Gives up its rights, and then becomes the command's shell.
    Confiner,
    /// Removes a sandbox's temporary folder at the end of the run.
    Cleaner,
}

impl Helper {
    pub const ALL: [Self; 4] = [Self::Supervisor, Self::Init, Self::Confiner, Self::Cleaner];

    pub fn name(self) -> &'static str {
        match self {
            Self::Supervisor => "turnwire-supervisor",
            Self::Init => "turnwire-init",
            Self::Confiner => "turnwire-confiner",
            Self::Cleaner => "turnwire-cleaner",
        }
    }

    /// The command that starts it. This path works even if our file has been replaced or hidden.
    pub fn command(self) -> Command {
        let mut command = Command::new("/proc/self/exe");
        command.arg0(self.name());
        command
    }
}

/// What to run, and how.
#[derive(Serialize, Deserialize)]
pub struct Plan {
    pub command: String,
    pub confinement: Option<Confinement>,
}

impl Plan {
    /// The plan that this helper process was started with.
    pub fn from_environment() -> io::Result<Self> {
        let json = std::env::var(PLAN_VARIABLE).map_err(io::Error::other)?;
        Ok(serde_json::from_str(&json)?)
    }

    /// The command's shell.
    pub fn shell(&self) -> Command {
        let mut shell = Command::new("sh");
        shell.args(["-c", &self.command]).env_remove(PLAN_VARIABLE);
        shell.stdin(std::process::Stdio::null());
        shell
    }
}

/// The kernel's features that confine a program. Both methods add seccomp.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Method {
    Namespaces,
    Landlock,
}

/// How one start of a program is confined.
#[derive(Serialize, Deserialize)]
pub struct Confinement {
    pub method: Method,
    /// The user that it runs as. Only root can choose one.
    pub user: Option<u32>,
    pub limits: Limits,
    /// The cores that it starts on.
    pub cores: Vec<usize>,
    pub ports: SeatPorts,
    pub shared: SharedPaths,
    /// The run's copy of its folder, without what it may not see.
    pub snapshot: PathBuf,
    /// A path that this start alone uses, for all that the program may write.
    pub workspace: PathBuf,
    /// Where it finds its folder.
    pub folder: PathBuf,
    /// Where it finds its scratch folder.
    pub scratch: PathBuf,
    /// For a build, the empty folder to which its own is copied on request.
    pub build_output: Option<PathBuf>,
}

/// What a program may read and run outside its own folder.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct SharedPaths {
    /// Files and folders, by their canonical paths.
    pub paths: Vec<PathBuf>,
    /// The symbolic links by which they are also known, such as `/bin` for `/usr/bin`.
    pub links: Vec<Link>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Link {
    pub path: PathBuf,
    pub target: PathBuf,
}

/// A message to the supervisor of a confined program.
#[derive(Serialize, Deserialize)]
pub enum Request {
    Pause,
    Resume {
        cores: Vec<usize>,
    },
    /// Comes with a channel, on which the connection is sent back. To close it means no answer.
    Dial {
        port: u16,
    },
    /// Ends a build, and keeps what it has made.
    SaveFolder,
}

/// A message from a supervisor.
#[derive(Serialize, Deserialize)]
pub enum Event {
    /// The program is confined, and runs. This comes with the listeners in its private network.
    Confined,
    /// The program could not be confined, for this reason, and was not run.
    Failed(String),
    /// The program passed a limit, and is being killed.
    Violated(Violation),
    /// The command's shell has exited, with this status as `wait` gives it.
    ShellExited(i32),
    /// None of the command's processes is left.
    AllExited,
    /// The answer to [`Request::SaveFolder`].
    FolderSaved { problem: Option<String> },
}
