//! Keeps other processes away from something, by locking a file.

use std::fs::{File, TryLockError};
use std::io;
use std::path::Path;

/// A locked file. The operating system unlocks it however this process ends.
pub struct FileLock {
    _file: File,
}

impl FileLock {
    /// Locks the file at `path`, and creates it if need be. `None` if it is locked already.
    pub fn try_acquire(path: &Path) -> io::Result<Option<Self>> {
        Self::lock(path, File::try_lock)
    }

    /// The same, except that others who ask in this way may have the lock too.
    pub fn try_share(path: &Path) -> io::Result<Option<Self>> {
        Self::lock(path, File::try_lock_shared)
    }

    fn lock(
        path: &Path,
        try_lock: fn(&File) -> Result<(), TryLockError>,
    ) -> io::Result<Option<Self>> {
        // On NFS, a shared lock needs a file that is open for reading.
        let file = File::options().create(true).read(true).append(true).open(path)?;
        match try_lock(&file) {
            Ok(()) => Ok(Some(Self { _file: file })),
            Err(TryLockError::WouldBlock) => Ok(None),
            Err(TryLockError::Error(error)) => Err(error),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_shared_lock_admits_only_others_that_share() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("lock");
        let shared = FileLock::try_share(&path).unwrap();
        assert!(FileLock::try_share(&path).unwrap().is_some());
        assert!(FileLock::try_acquire(&path).unwrap().is_none());

        drop(shared);
        let _sole = FileLock::try_acquire(&path).unwrap().unwrap();
        assert!(FileLock::try_share(&path).unwrap().is_none());
    }
}
