//! The flags that confine the programs that a referee starts.

use std::num::NonZeroU16;
use std::path::{Path, PathBuf};

use clap::Args;
use turnwire_referee::{ConfinedRun, PlayerSpec, SandboxRequest};
use turnwire_sandbox::Size;

use super::explicit::ExplicitFlags;
use crate::cli::errors::UsageError;

#[derive(Args)]
#[command(next_help_heading = "Sandbox")]
pub(crate) struct SandboxFlags {
    /// Confine each program that we start to a copy of its folder, its seat, and the limits below.
    /// `grade` and a league do so by default
    #[arg(long)]
    sandbox: bool,
    /// Run the programs unconfined, whatever a file or a variable says
    #[arg(long)]
    no_sandbox: bool,
    /// The memory of a confined program. To pass it is a forfeit [default: 1G]
    #[arg(long, value_name = "SIZE")]
    memory_limit: Option<Size>,
    /// Its processes and threads [default: 128]
    #[arg(long, value_name = "N")]
    process_limit: Option<NonZeroU16>,
    /// Its cores [default: 1]
    #[arg(long, value_name = "N")]
    core_limit: Option<NonZeroU16>,
    /// What it may write to files in one game [default: 256M]
    #[arg(long, value_name = "SIZE")]
    disk_limit: Option<Size>,
    /// A file or folder that confined programs may read, such as a Python environment. Repeat it
    /// for more
    #[arg(long, value_name = "PATH")]
    read_only: Vec<PathBuf>,
}

impl SandboxFlags {
    /// What these flags ask for. The command writes its results to `outputs`.
    pub fn request(
        &self,
        outputs: &[Option<&Path>],
        explicit: &ExplicitFlags,
    ) -> Result<SandboxRequest, UsageError> {
        Ok(SandboxRequest {
            is_on: self.is_on(explicit)?,
            memory: self.memory_limit,
            processes: self.process_limit,
            cores: self.core_limit,
            disk: self.disk_limit,
            read_only: self.read_only.clone(),
            hidden: outputs.iter().flatten().map(|path| path.to_path_buf()).collect(),
        })
    }

    /// A flag wins over a variable that says the opposite.
    fn is_on(&self, explicit: &ExplicitFlags) -> Result<Option<bool>, UsageError> {
        match (self.sandbox, self.no_sandbox) {
            (false, false) => Ok(None),
            (true, false) => Ok(Some(true)),
            (false, true) => Ok(Some(false)),
            _ if explicit.contains("sandbox") == explicit.contains("no_sandbox") => {
                Err(UsageError::new("--sandbox and --no-sandbox contradict each other"))
            }
            _ => Ok(Some(explicit.contains("sandbox"))),
        }
    }
}

/// A run of the `players` on the command line, whose programs all run in the working directory.
pub(crate) fn run_of_players<'a>(
    players: &[PlayerSpec],
    store: Option<&'a Path>,
    seats_at_once: usize,
) -> ConfinedRun<'a> {
    ConfinedRun {
        submissions: players
            .iter()
            .filter_map(|player| player.to_submission(Path::new(".")))
            .collect(),
        class_commands: None,
        has_remote_player: players.iter().any(PlayerSpec::is_started_by_others),
        token_files: players
            .iter()
            .filter_map(PlayerSpec::token_file)
            .map(Path::to_owned)
            .collect(),
        store,
        seats_at_once,
    }
}
