//! Chooses how to confine programs on this machine, and starts each of them in that way.

use std::ffi::OsString;
use std::io;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use tokio::io::AsyncReadExt;

use super::environment;
use super::guarantees::{self, CoreSupply};
use super::hidden::Hidden;
use super::run_folder::RunFolder;
use super::shared::check_open_to_others;
use super::snapshots::{Snapshot, Snapshots};
use crate::linux::claim::Claim;
use crate::linux::cores::{CorePool, CoreShare};
use crate::linux::folders::create_folder;
use crate::linux::owner::CAN_FIND_OWNERS;
use crate::linux::protocol::{Confinement, Helper, Method, NOBODY, Plan, SharedPaths};
use crate::linux::tree::{ProcessTree, Resources, Started};
use crate::{Guarantee, Limits, SandboxError, SandboxOptions, SeatPorts, StartError, Submission};

/// The users that root gives to programs under Landlock. Debian and systemd leave these unused.
const PROGRAM_USERS: Range<u32> = 60_600..61_100;

/// Confines the programs of one run.
pub struct Sandbox {
    method: Method,
    /// Whether programs run as another user than we do.
    switches_user: bool,
    limits: Limits,
    cores: Arc<CorePool>,
    core_supply: CoreSupply,
    snapshots: Arc<Snapshots>,
    search_path: OsString,
    folder: RunFolder,
}

/// What a command is started for.
enum Purpose {
    Game(SeatPorts),
    Build { output: PathBuf },
}

impl Sandbox {
    /// Finds the best confinement that works here, by trying each. `submissions` are all the
    /// programs of the run, which are hidden from each other.
    pub async fn new(
        options: SandboxOptions,
        submissions: Vec<Submission>,
    ) -> Result<Self, SandboxError> {
        let hidden = Hidden::new(&options, &submissions);
        let shared = SharedPaths::find(&options, &hidden)?;
        let cores = CorePool::of_this_process()
            .map_err(|error| SandboxError::Unavailable(error.to_string()))?;
        let core_count = std::thread::available_parallelism().map_or(1, usize::from);
        let has_cores_for_all =
            options.seats_at_once.saturating_mul(options.limits.cores) <= core_count;

        let mut sandbox = Self {
            method: Method::Namespaces,
            switches_user: rustix::process::geteuid().is_root(),
            limits: options.limits,
            cores: Arc::new(cores),
            core_supply: if has_cores_for_all {
                CoreSupply::ForAllSeats
            } else {
                CoreSupply::ForThoseToMove
            },
            search_path: environment::search_path(&shared),
            snapshots: Arc::new(Snapshots {
                submissions,
                hidden,
                shared,
                made: Default::default(),
            }),
            folder: RunFolder::create().map_err(SandboxError::TemporaryFolder)?,
        };
        sandbox.choose_method().await?;

        if sandbox.method == Method::Landlock && sandbox.switches_user {
            options.read_only.iter().try_for_each(|path| check_open_to_others(path))?;
        }
        Ok(sandbox)
    }

    async fn choose_method(&mut self) -> Result<(), SandboxError> {
        let Err(namespaces) = self.try_method().await else { return Ok(()) };

        self.method = Method::Landlock;
        let mut result = self.try_method().await;
        // A container may have taken from root the right to become another user.
        if result.is_err() && self.switches_user {
            self.switches_user = false;
            result = self.try_method().await;
        }
        result.map_err(|landlock| {
            let causes =
                format!("namespaces fail ({namespaces}), and so does Landlock ({landlock})");
            SandboxError::Unavailable(causes)
        })
    }

    /// Runs a command that does nothing, in an empty folder.
    async fn try_method(&self) -> io::Result<()> {
        if self.method == Method::Landlock && !*CAN_FIND_OWNERS {
            return Err(io::Error::other("the kernel does not tell who owns a connection"));
        }
        let empty = Snapshot { original: "/folder".into(), copy: self.folder.new_snapshot() };
        create_folder(&empty.copy, None)?;

        let purpose = Purpose::Game(SeatPorts::Dials(Vec::new()));
        let mut started = self.start_from(&empty, &empty.original, "exit 0", purpose).await?;
        if started.tree.wait_for_shell().await.is_some_and(|status| status.success()) {
            return Ok(());
        }
        let mut errors = String::new();
        started.stderr.read_to_string(&mut errors).await?;
        Err(io::Error::other(format!("sh does not run: {}", errors.trim())))
    }

    /// The name of the kernel's features that are in use.
    pub fn method_name(&self) -> &'static str {
        match self.method {
            Method::Namespaces => "namespaces and seccomp",
            Method::Landlock => "Landlock and seccomp",
        }
    }

    /// What holds for each program here, and what does not.
    pub fn guarantees(&self) -> Vec<Guarantee> {
        guarantees::list(self.method, self.switches_user, self.limits, self.core_supply)
    }

    /// Whether each program has a network of its own, so that no two compete for a port.
    pub fn has_private_networks(&self) -> bool {
        self.method == Method::Namespaces
    }

    /// Runs `command`, which is that of `submission` with its placeholders filled in.
    pub async fn start(
        &self,
        submission: &Submission,
        command: &str,
        ports: SeatPorts,
    ) -> Result<Started, StartError> {
        let snapshot = self.snapshot(submission).await?;
        let purpose = Purpose::Game(ports);
        Ok(self.start_from(&snapshot, &submission.directory, command, purpose).await?)
    }

    /// Runs the command of `build`, with no port. [`ProcessTree::save_folder`] then copies its
    /// folder into `output`, which must be an empty folder.
    pub async fn start_build(
        &self,
        build: &Submission,
        output: &Path,
    ) -> Result<Started, StartError> {
        let snapshot = self.snapshot(build).await?;
        let purpose = Purpose::Build { output: output.canonicalize()? };
        Ok(self.start_from(&snapshot, &build.directory, &build.command, purpose).await?)
    }

    /// Removes the run's copies of a folder, in which no program may be running.
    pub fn forget(&self, directory: &Path) {
        self.snapshots.remove(directory);
    }

    async fn snapshot(&self, submission: &Submission) -> Result<Snapshot, StartError> {
        let snapshots = Arc::clone(&self.snapshots);
        let wanted = submission.clone();
        let unused_path = self.folder.new_snapshot();
        let Self { method, switches_user, .. } = *self;
        let copying = tokio::task::spawn_blocking(move || {
            snapshots.get_or_make(&wanted, unused_path, method, switches_user)
        });
        copying.await.map_err(io::Error::from)?
    }

    /// `directory` is the program's folder as the user named it.
    async fn start_from(
        &self,
        snapshot: &Snapshot,
        directory: &Path,
        command: &str,
        purpose: Purpose,
    ) -> io::Result<Started> {
        let (limits, ports, build_output) = match purpose {
            Purpose::Game(ports) => (self.limits, ports, None),
            Purpose::Build { output } => {
                (self.limits.for_build(), SeatPorts::Dials(Vec::new()), Some(output))
            }
        };
        let (user, user_claim) = self.choose_user()?;
        let cores = CoreShare::new(&self.cores, self.limits.cores);
        let mut confinement = Confinement {
            method: self.method,
            user,
            limits,
            cores: cores.cores(),
            ports,
            shared: self.snapshots.shared.clone(),
            snapshot: snapshot.copy.clone(),
            workspace: self.folder.mount_point(),
            folder: snapshot.original.clone(),
            scratch: PathBuf::from("/tmp"),
            build_output,
        };
        confinement.shared.add_link(directory, &snapshot.original);

        let mut command = command.to_owned();
        if self.method == Method::Landlock {
            // With no mounts of its own, the program finds its folders at other paths.
            confinement.workspace = self.folder.new_workspace();
            confinement.folder = confinement.workspace.join("folder");
            confinement.scratch = confinement.workspace.join("scratch");
            command = with_moved_folder(&command, &snapshot.original, &confinement.folder);
        }

        let mut supervisor = Helper::Supervisor.command();
        supervisor.env_clear();
        supervisor.envs(environment::variables(&confinement, self.search_path.clone()));
        let plan = Plan { command, confinement: Some(confinement) };
        let takes_turns = self.core_supply == CoreSupply::ForThoseToMove;
        let resources = Resources { limits, cores, takes_turns, _user: user_claim };
        ProcessTree::start_confined(supervisor, &plan, resources).await
    }

    /// Without namespaces, only a user of its own sets a program apart from the others.
    fn choose_user(&self) -> io::Result<(Option<u32>, Option<Claim>)> {
        if !self.switches_user {
            return Ok((None, None));
        }
        if self.method == Method::Namespaces {
            return Ok((Some(NOBODY), None));
        }

        // Other containers cannot see our claims, so a random start makes a clash with them rare.
        let first = rand::random_range(PROGRAM_USERS);
        for user in (first..PROGRAM_USERS.end).chain(PROGRAM_USERS.start..first) {
            if let Some(claim) = Claim::user(user) {
                return Ok((Some(user), Some(claim)));
            }
        }
        Err(io::Error::other("too many programs are running at once"))
    }
}

/// Makes the absolute paths into the folder `from`, in a shell command, lead to the folder `to`.
fn with_moved_folder(command: &str, from: &Path, to: &Path) -> String {
    let from = from.to_string_lossy();
    let is_boundary = |next: Option<char>| next.is_none_or(|next| " \t\n'\"=:;&|()".contains(next));

    let mut moved = String::new();
    let mut copied = 0;
    for (start, _) in command.match_indices(&*from) {
        let end = start + from.len();
        let after = command[end..].chars().next();
        if is_boundary(command[..start].chars().last())
            && (is_boundary(after) || after == Some('/'))
        {
            moved += &command[copied..start];
            moved += &to.to_string_lossy();
            copied = end;
        }
    }
    moved + &command[copied..]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_whole_paths_into_the_folder_are_moved() {
        let command = "cd /app; java -cp '/app/a.jar:/app' /apple /usr/app/x";
        let moved = with_moved_folder(command, Path::new("/app"), Path::new("/copy"));
        assert_eq!(moved, "cd /copy; java -cp '/copy/a.jar:/copy' /apple /usr/app/x");
    }
}
