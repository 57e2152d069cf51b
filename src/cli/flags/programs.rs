//! The flags for the programs that a referee starts.

use std::num::NonZeroU16;
use std::path::PathBuf;

use clap::Args;
use turnwire_referee::paths::prepare_folder;
use turnwire_referee::{ArenaError, Entrant};

use super::explicit::ExplicitFlags;
use crate::cli::games::Playable;

#[derive(Args)]
pub(crate) struct ProgramFlags {
    /// The port that a program with no {port} in its command insists on [default: the one in
    /// santorini.config, or the course's]
    #[arg(long)]
    port: Option<NonZeroU16>,
    /// Keep the output of the programs that we start in this folder
    #[arg(long, value_name = "FOLDER")]
    logs: Option<PathBuf>,
}

impl ProgramFlags {
    pub fn port(&self) -> Option<u16> {
        self.port.map(NonZeroU16::get)
    }

    /// Creates and returns the folder for the programs' output, if one is asked for and needed.
    pub fn prepare_log_folder(
        &self,
        starts_any_program: bool,
        explicit: &ExplicitFlags,
    ) -> Result<Option<PathBuf>, ArenaError> {
        if !starts_any_program {
            explicit.warn_no_effect(&["port", "logs"], "where no exec: or exec-listen: is started");
            return Ok(None);
        }
        if let Some(folder) = &self.logs {
            prepare_folder(folder)?;
        }
        Ok(self.logs.clone())
    }

    /// Gives `--port` to the programs that cannot be told a port, or to all if each of them can.
    pub fn set_ports<G: Playable>(&self, entrants: &mut [Entrant<G>]) {
        let has_fixed_port =
            |entrant: &Entrant<G>| entrant.is_started() && !entrant.has_placeholder("{port}");
        let applies_to_all = !entrants.iter().any(has_fixed_port);

        for entrant in entrants {
            if applies_to_all || has_fixed_port(entrant) {
                entrant.set_port(self.port());
            }
        }
    }
}
