//! Keeps two processes from running one tournament at the same time.

use std::fs::{File, TryLockError};
use std::path::{Path, PathBuf};

use turnwire_referee::{ArenaError, file_name};

const ALREADY_RUNNING: &str = "this tournament is already running; --standings shows how far it is";

/// A locked file beside the store. The operating system unlocks it however this process ends.
pub(super) struct TournamentLock {
    _locked_file: File,
}

impl TournamentLock {
    pub fn acquire(store_path: &Path, tournament: &str) -> Result<Self, ArenaError> {
        let full_store_path = store_path.canonicalize().map_err(ArenaError::file(store_path))?;
        let mut path = full_store_path.into_os_string();
        path.push(format!("-{}.lock", file_name(tournament)));
        let path = PathBuf::from(path);

        let file = File::create(&path).map_err(ArenaError::file(&path))?;
        match file.try_lock() {
            Ok(()) => Ok(Self { _locked_file: file }),
            Err(TryLockError::WouldBlock) => Err(ArenaError::file(&path)(ALREADY_RUNNING)),
            Err(TryLockError::Error(error)) => Err(ArenaError::file(&path)(error)),
        }
    }
}
