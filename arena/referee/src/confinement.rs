//! What a user asks of the sandbox, and what the user is told of it.

use std::num::NonZeroU16;
use std::path::{Path, PathBuf};

use tracing::{info, warn};
use turnwire_core::excerpt;
use turnwire_sandbox::{Limits, Sandbox, SandboxError, SandboxOptions, Size, Submission};

/// The sandbox that flags or a tournament's keys ask for. A field that is `None` has its default.
#[derive(Clone, Debug, Default)]
pub struct SandboxRequest {
    /// Whether programs are confined. By default they are not.
    pub is_on: Option<bool>,
    /// The limit on each program's memory.
    pub memory: Option<Size>,
    /// The limit on its processes and threads.
    pub processes: Option<NonZeroU16>,
    /// The limit on its cores.
    pub cores: Option<NonZeroU16>,
    /// The limit on what it writes.
    pub disk: Option<Size>,
    /// What it may read besides the system.
    pub read_only: Vec<PathBuf>,
    /// The files and folders that the command reads and writes, which it must not see.
    pub hidden: Vec<PathBuf>,
}

/// What the sandbox needs to know of a run.
pub struct ConfinedRun<'a> {
    /// The programs that the run starts.
    pub submissions: Vec<Submission>,
    /// If it also starts the programs of a class, the commands that the teacher gives for them. The
    /// class's folders must be among the hidden paths.
    pub class_commands: Option<String>,
    /// Whether any player is a process that someone else has started.
    pub has_remote_player: bool,
    /// The files of the tokens that we present to such players.
    pub token_files: Vec<PathBuf>,
    /// The file in which its games are kept.
    pub store: Option<&'a Path>,
    /// How many players are seated at once, in all the games that run side by side.
    pub seats_at_once: usize,
}

impl ConfinedRun<'_> {
    /// Whether it starts any program.
    pub fn has_programs(&self) -> bool {
        self.class_commands.is_some() || !self.submissions.is_empty()
    }

    /// Students write their own commands, so they get to see Turnwire only if the teacher uses it.
    fn withholds_turnwire(&self) -> bool {
        let Some(class_commands) = &self.class_commands else { return false };
        let own_path = std::env::current_exe().unwrap_or_default();
        let own_name = own_path.file_name().unwrap_or_default().to_string_lossy();

        let other_commands = self.submissions.iter().map(|submission| &submission.command);
        !other_commands.chain([class_commands]).any(|command| command.contains(&*own_name))
    }
}

impl SandboxRequest {
    /// The limits that are asked for, with the default for each of the others.
    pub fn limits(&self) -> Limits {
        let default = Limits::default();
        Limits {
            memory: self.memory.unwrap_or(default.memory),
            processes: self.processes.map_or(default.processes, |count| count.get().into()),
            cores: self.cores.map_or(default.cores, |count| count.get().into()),
            disk: self.disk.unwrap_or(default.disk),
        }
    }

    /// Makes the sandbox, if one is asked for and any program needs it, and logs what it ensures.
    pub(crate) async fn create(
        &self,
        run: ConfinedRun<'_>,
        logs: Option<&Path>,
    ) -> Result<Option<Sandbox>, SandboxError> {
        if self.is_on != Some(true) {
            self.warn_of_unused_settings(&run);
            return Ok(None);
        }
        if run.has_remote_player {
            warn!("sandbox: grpc://, tcp:// and listen:// players are not ours to confine");
        }
        if !run.has_programs() {
            warn!("sandbox: there is no exec: or exec-listen: program to confine");
            return Ok(None);
        }

        let mut options = SandboxOptions {
            limits: self.limits(),
            read_only: self.read_only.clone(),
            hidden: self.hidden.clone(),
            store: run.store.map(Path::to_owned),
            withholds_turnwire: run.withholds_turnwire(),
            seats_at_once: run.seats_at_once,
        };
        options.hidden.extend(logs.map(Path::to_owned));
        options.hidden.extend(run.token_files.iter().cloned());
        let sandbox = Sandbox::new(options, run.submissions.clone()).await?;
        log_guarantees(&sandbox);
        warn_of_shared_folder(&run.submissions);
        Ok(Some(sandbox))
    }

    fn warn_of_unused_settings(&self, run: &ConfinedRun<'_>) {
        let has_size_limit = self.memory.is_some() || self.disk.is_some();
        let has_count_limit = self.processes.is_some() || self.cores.is_some();
        let has_settings = has_size_limit || has_count_limit || !self.read_only.is_empty();
        if has_settings && self.is_on.is_none() && run.has_programs() {
            warn!("limits and read-only paths have no effect without --sandbox");
        }
    }
}

fn log_guarantees(sandbox: &Sandbox) {
    info!("sandbox: each program is confined by {}", sandbox.method_name());
    for guarantee in sandbox.guarantees() {
        if guarantee.is_in_force {
            info!("sandbox: {}", guarantee.description);
        } else {
            warn!("sandbox: {}", guarantee.description);
        }
    }
}

fn warn_of_shared_folder(submissions: &[Submission]) {
    let shares_its_folder = |one: &&Submission| {
        submissions.iter().any(|other| other.directory == one.directory && other != *one)
    };
    if let Some(submission) = submissions.iter().find(shares_its_folder) {
        warn!(
            "sandbox: several programs run in the folder {}, so each can read all of it except the \
             subfolders that only the others name",
            excerpt(submission.directory.display().to_string())
        );
    }
}
