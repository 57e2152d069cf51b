//! Reads the text files and the stores that a user names.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use anyhow::Result;
use turnwire_core::{printable, read_at_most, read_text};
use turnwire_store::{Store, StoredGame};

use super::errors::UsageError;

/// The longest real file that is read this way, a server's log of a long game, has under 1 MiB.
const MAX_TEXT_BYTES: u64 = 16 << 20;

/// The text of the file at `path`. The error begins with that path.
pub(super) fn read_text_file(path: &Path) -> Result<String, UsageError> {
    let text = File::open(path).map_err(UsageError::new).and_then(read_limited_text);
    text.map_err(|problem| problem_in(path, problem))
}

pub(super) fn read_limited_text(source: impl Read) -> Result<String, UsageError> {
    let Some(bytes) = read_at_most(source, MAX_TEXT_BYTES).map_err(UsageError::new)? else {
        let mebibytes = MAX_TEXT_BYTES >> 20;
        return Err(UsageError::new(format!("it is over the limit of {mebibytes} MiB")));
    };
    read_text(&bytes).map_err(UsageError::new)
}

pub(super) fn problem_in(path: &Path, problem: impl std::fmt::Display) -> UsageError {
    UsageError::new(format!("{}: {problem}", printable(&path.to_string_lossy())))
}

/// Opens a store that must exist already.
pub(super) fn open_existing_store(path: &Path) -> Result<Store> {
    if !path.exists() {
        let problem = format!("there is no store at {}; name one with --store", path.display());
        return Err(UsageError::new(problem).into());
    }
    Ok(Store::open(path)?)
}

pub(super) fn stored_game(store: &mut Store, number: i64) -> Result<StoredGame> {
    let found = store.game(number)?;
    let path = store.path().display();
    let problem = format!("{path} has no game {number}; `turnwire replay` lists its games");
    Ok(found.ok_or_else(|| UsageError::new(problem))?)
}
