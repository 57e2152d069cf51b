//! Decides whether a tournament's programs are confined, from its file and from the flags.

use turnwire_referee::{ArenaError, SandboxRequest};
use turnwire_sandbox::{Limits, Submission};

use super::file::TournamentFile;

/// The sandbox that the file asks for. The `flags` win over its keys.
pub(super) fn requested_sandbox(file: &TournamentFile, flags: &SandboxRequest) -> SandboxRequest {
    let keys = &file.keys;
    let mut read_only = flags.read_only.clone();
    read_only.extend(keys.read_only.iter().map(|path| file.resolve(path)));

    SandboxRequest {
        is_on: flags.is_on.or(keys.sandbox.map(|switch| switch.0)),
        memory: flags.memory.or(keys.memory_limit.map(|size| size.0)),
        processes: flags.processes.or(keys.process_limit.map(|count| count.0)),
        cores: flags.cores.or(keys.core_limit.map(|count| count.0)),
        disk: flags.disk.or(keys.disk_limit.map(|size| size.0)),
        read_only,
        hidden: [flags.hidden.as_slice(), std::slice::from_ref(&file.path)].concat(),
    }
}

/// The programs of the file's entrants.
pub(super) fn submissions(file: &TournamentFile) -> Vec<Submission> {
    let entrants = file.keys.entrants.iter().zip(&file.players);
    entrants
        .filter_map(|(keys, player)| player.to_submission(&file.working_directory(keys)))
        .collect()
}

/// Checks that a tournament whose earlier games were played under these limits goes on under them,
/// unless the sandbox is switched off on purpose.
pub(super) fn check_same_sandbox(
    file: &TournamentFile,
    earlier: Limits,
    request: &SandboxRequest,
) -> Result<(), ArenaError> {
    match request.is_on {
        None => Err(file.error(
            "its earlier games were played in the sandbox. Add --sandbox to go on, or \
             --no-sandbox to run the programs unconfined",
        )),
        Some(true) if request.limits() != earlier => Err(file.error(format!(
            "each program had {earlier}, and would now have {}. Change the limits back, or give \
             the tournament another name",
            request.limits()
        ))),
        Some(_) => Ok(()),
    }
}
