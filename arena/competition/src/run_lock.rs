//! Keeps two processes from playing one tournament or one match at the same time.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use turnwire_referee::{ArenaError, FileLock};

/// A locked file beside the store.
pub(crate) struct RunLock {
    path: PathBuf,
    _lock: FileLock,
}

impl RunLock {
    /// Locks the file for the run called `name`. `None` if another process has it locked.
    pub fn try_acquire(store_path: &Path, name: &str) -> Result<Option<Self>, ArenaError> {
        Self::lock(store_path, name, FileLock::try_acquire)
    }

    /// The same, except that others who ask in this way may have the lock too.
    pub fn try_share(store_path: &Path, name: &str) -> Result<Option<Self>, ArenaError> {
        Self::lock(store_path, name, FileLock::try_share)
    }

    fn lock(
        store_path: &Path,
        name: &str,
        try_lock: fn(&Path) -> io::Result<Option<FileLock>>,
    ) -> Result<Option<Self>, ArenaError> {
        let full_store_path = store_path.canonicalize().map_err(ArenaError::file(store_path))?;
        let mut path = full_store_path.into_os_string();
        path.push(format!("-{name}.lock"));
        let path = PathBuf::from(path);

        let lock = try_lock(&path).map_err(ArenaError::file(&path))?;
        Ok(lock.map(|lock| Self { path, _lock: lock }))
    }

    /// Deletes the file, for a run that will never be played again.
    pub fn remove(self) {
        // An empty file that stays behind does no harm.
        _ = fs::remove_file(&self.path);
    }
}
