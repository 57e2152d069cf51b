//! The file by which shards with stores of their own agree on one secret seed.

use std::fs;
use std::io::{self, ErrorKind, Write};
use std::path::Path;

use tracing::info;
use turnwire_core::read_text;
use turnwire_referee::{ArenaError, file_name};

use super::file::TournamentFile;

/// The sandbox hides every file whose name begins as the default store's does.
const HIDDEN_PREFIX: &str = "turnwire.db-";

/// The seed in the file beside the tournament's. The first shard to come writes the one it has `drawn`.
pub(super) fn shared_seed(tournament: &TournamentFile, drawn: u64) -> Result<u64, ArenaError> {
    let folder = tournament.folder();
    let path = folder.join(format!("{HIDDEN_PREFIX}{}.seed", file_name(&tournament.name())));
    if !path.exists() {
        write_unless_there(folder, &path, drawn).map_err(ArenaError::file(&path))?;
    }

    let bytes = fs::read(&path).map_err(ArenaError::file(&path))?;
    let seed = read_text(&bytes).unwrap_or_default().trim().parse();
    info!(?path, "the shards share the secret seed in this file");
    seed.map_err(|_| ArenaError::file(&path)("it should hold the secret seed, as a whole number"))
}

/// The file appears whole or not at all, and only one of several writers succeeds.
fn write_unless_there(folder: &Path, path: &Path, seed: u64) -> io::Result<()> {
    let mut file = tempfile::Builder::new().prefix(HIDDEN_PREFIX).tempfile_in(folder)?;
    writeln!(file, "{seed}")?;
    file.as_file().sync_all()?;
    match file.persist_noclobber(path) {
        Err(failure) if failure.error.kind() != ErrorKind::AlreadyExists => Err(failure.error),
        _ => Ok(()),
    }
}
