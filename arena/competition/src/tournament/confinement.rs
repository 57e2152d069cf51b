//! Decides whether a tournament's programs are confined, from its file and from the flags.

use std::path::Path;

use turnwire_referee::{ArenaError, ConfinedRun, SandboxRequest};
use turnwire_sandbox::Limits;

use super::entries::{Entries, Source};
use super::file::TournamentFile;
use super::storage::Storage;

/// The sandbox that the file asks for. The `flags` win over its keys. A league has one unless
/// either says otherwise.
pub(super) fn requested_sandbox(
    file: &TournamentFile,
    entries: &Entries<'_>,
    flags: &SandboxRequest,
) -> SandboxRequest {
    let keys = file.sandbox();
    let mut hidden = [flags.hidden.as_slice(), &keys.hidden, &entries.class_paths].concat();
    hidden.push(file.own_folder("logs"));
    let mut is_on = flags.is_on.or(keys.is_on);
    if file.keys.submissions.is_some() {
        hidden.push(file.own_folder("builds"));
        is_on.get_or_insert(true);
    }

    SandboxRequest {
        is_on,
        memory: flags.memory.or(keys.memory),
        processes: flags.processes.or(keys.processes),
        cores: flags.cores.or(keys.cores),
        disk: flags.disk.or(keys.disk),
        read_only: [flags.read_only.clone(), keys.read_only].concat(),
        hidden,
    }
}

/// Switches the sandbox on, for a run that has programs and an arena's token. It cannot be off.
pub(super) fn protect_token(request: &mut SandboxRequest) -> Result<(), ArenaError> {
    if request.is_on == Some(false) {
        let problem = "--arena needs the sandbox, since an unconfined program could read the \
                       token. Without one, give each shard a --store, and merge them";
        return Err(ArenaError::Usage(problem.to_owned()));
    }
    request.is_on = Some(true);
    Ok(())
}

/// What the sandbox needs to know of a run.
pub(super) fn confined_run<'a>(
    file: &TournamentFile,
    entries: &Entries<'_>,
    storage: &'a Storage,
    seats_at_once: usize,
) -> ConfinedRun<'a> {
    let class_commands = entries.class_commands.as_ref();
    let mut run = ConfinedRun {
        submissions: Vec::new(),
        class_commands: class_commands.map(|commands| commands.shell_commands().join("\n")),
        has_remote_player: file.has_remote_player(),
        token_files: Vec::from_iter(storage.token_file().map(Path::to_owned)),
        store: storage.path(),
        seats_at_once,
    };
    // Those that have left are included, since their folders must stay hidden from the others.
    for entry in &entries.all {
        let Source::Table { keys, player } = entry.source else { continue };
        run.submissions.extend(player.to_submission(&file.working_directory(keys)));
        run.token_files.extend(player.token_file().map(Path::to_owned));
    }
    run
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
