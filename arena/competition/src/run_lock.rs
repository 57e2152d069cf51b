//! Keeps two processes from playing one tournament or one match at the same time.

use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};

use turnwire_referee::ArenaError;

/// A locked file beside the store. The operating system unlocks it however this process ends.
pub(crate) struct RunLock {
    path: PathBuf,
    _locked_file: File,
}

impl RunLock {
    /// Locks the file for the run called `name`. `None` if another process has it locked.
    pub fn try_acquire(store_path: &Path, name: &str) -> Result<Option<Self>, ArenaError> {
        Self::lock(store_path, name, File::try_lock)
    }

    /// The same, except that others who ask in this way may have the lock too.
    pub fn try_share(store_path: &Path, name: &str) -> Result<Option<Self>, ArenaError> {
        Self::lock(store_path, name, File::try_lock_shared)
    }

    fn lock(
        store_path: &Path,
        name: &str,
        try_lock: fn(&File) -> Result<(), TryLockError>,
    ) -> Result<Option<Self>, ArenaError> {
        let full_store_path = store_path.canonicalize().map_err(ArenaError::file(store_path))?;
        let mut path = full_store_path.into_os_string();
        path.push(format!("-{name}.lock"));
        let path = PathBuf::from(path);

        // On NFS, a shared lock needs a file that is open for reading.
        let opened = File::options().create(true).read(true).append(true).open(&path);
        let file = opened.map_err(ArenaError::file(&path))?;
        match try_lock(&file) {
            Ok(()) => Ok(Some(Self { path, _locked_file: file })),
            Err(TryLockError::WouldBlock) => Ok(None),
            Err(TryLockError::Error(error)) => Err(ArenaError::file(&path)(error)),
        }
    }

    /// Deletes the file, for a run that will never be played again.
    pub fn remove(self) {
        // An empty file that stays behind does no harm.
        _ = fs::remove_file(&self.path);
    }
}
