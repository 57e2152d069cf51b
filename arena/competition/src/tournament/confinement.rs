//! Decides whether a tournament's programs are confined, from its file and from the flags.

use std::path::Path;

use turnwire_referee::{ArenaError, ConfinedRun, SandboxRequest};
use turnwire_sandbox::Limits;

use super::entries::{Entries, Source};
use super::file::TournamentFile;

/// The sandbox that the file asks for. The `flags` win over its keys. A league has one unless
/// either says otherwise.
pub(super) fn requested_sandbox(
    file: &TournamentFile,
    entries: &Entries<'_>,
    flags: &SandboxRequest,
) -> SandboxRequest {
    let keys = &file.keys;
    let mut read_only = flags.read_only.clone();
    read_only.extend(keys.read_only.iter().map(|path| file.resolve(path)));
    let mut hidden = [flags.hidden.as_slice(), &entries.class_paths].concat();
    hidden.push(file.path.clone());
    let mut is_on = flags.is_on.or(keys.sandbox.map(|switch| switch.0));
    if keys.submissions.is_some() {
        hidden.push(file.own_folder("builds"));
        is_on.get_or_insert(true);
    }

    SandboxRequest {
        is_on,
        memory: flags.memory.or(keys.memory_limit.map(|size| size.0)),
        processes: flags.processes.or(keys.process_limit.map(|count| count.0)),
        cores: flags.cores.or(keys.core_limit.map(|count| count.0)),
        disk: flags.disk.or(keys.disk_limit.map(|size| size.0)),
        read_only,
        hidden,
    }
}

/// What the sandbox needs to know of a run.
pub(super) fn confined_run<'a>(
    file: &TournamentFile,
    entries: &Entries<'_>,
    store: &'a Path,
    seats_at_once: usize,
) -> ConfinedRun<'a> {
    let class_commands = entries.class_commands.as_ref();
    let mut run = ConfinedRun {
        submissions: Vec::new(),
        class_commands: class_commands.map(|commands| commands.shell_commands().join("\n")),
        has_remote_player: false,
        store: Some(store),
        seats_at_once,
    };
    // Those that have left are included, since their folders must stay hidden from the others.
    for entry in &entries.all {
        let Source::Table { keys, player } = entry.source else { continue };
        run.submissions.extend(player.to_submission(&file.working_directory(keys)));
        run.has_remote_player |= player.is_started_by_others();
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
