//! Notices that the store's file has been deleted or replaced while we have it open.
//!
//! SQLite does not: it goes on writing to the file that it opened, which nobody will find again.

use std::path::{Path, PathBuf};

use rusqlite::{Connection, OpenFlags};

use crate::busy::LOCK_TIMEOUT;
use crate::error::StoreError;

/// A row that we have written, and that must still be in the file at the store's path.
pub(crate) enum WrittenRow {
    Game { id: i64, started_ms: u64 },
    Tournament { id: i64, name: String },
}

/// What the store's files were after our last write.
pub(crate) struct FileWatch {
    path: PathBuf,
    identities: [Option<FileIdentity>; 2],
    last_row: Option<WrittenRow>,
}

/// Tells a file from any other that is put at its path.
#[derive(PartialEq)]
struct FileIdentity {
    device: u64,
    inode: u64,
}

impl FileWatch {
    /// `None` if the database is in memory.
    pub fn new(connection: &Connection) -> Option<Self> {
        // SQLite has followed any links, and keeps its log beside this path.
        let path = PathBuf::from(connection.path().filter(|path| !path.is_empty())?);
        Some(Self { identities: identities(&path), path, last_row: None })
    }

    /// Checks that the files are still the ones that we opened.
    pub fn check_files(&self) -> Result<(), StoreError> {
        let mut pairs = self.identities.iter().zip(identities(&self.path));
        let has_changed = pairs.any(|(before, now)| before.is_some() && *before != now);
        if has_changed { Err(StoreError::Replaced) } else { Ok(()) }
    }

    /// Checks that the file has not been overwritten, as by `cp`, which keeps its identity.
    pub fn check_content(&self) -> Result<(), StoreError> {
        let Some(row) = &self.last_row else { return Ok(()) };
        // Our own connection would answer from its cache.
        let fresh = Connection::open_with_flags(&self.path, OpenFlags::SQLITE_OPEN_READ_WRITE)?;
        fresh.busy_timeout(LOCK_TIMEOUT)?;
        match row.is_in(&fresh) {
            Ok(true) => Ok(()),
            Err(error) if !means_other_content(&error) => Err(error.into()),
            _ => Err(StoreError::Replaced),
        }
    }

    /// Notes our latest row. If the file still has a write-ahead log, the row is moved out of that.
    pub fn remember(&mut self, row: WrittenRow, connection: &Connection) {
        // If this fails, as on a full disk, the row is still safe in the log.
        _ = connection.execute_batch("PRAGMA wal_checkpoint(PASSIVE)");
        self.last_row = Some(row);
    }
}

impl WrittenRow {
    pub fn id(&self) -> i64 {
        match self {
            Self::Game { id, .. } | Self::Tournament { id, .. } => *id,
        }
    }

    fn is_in(&self, connection: &Connection) -> rusqlite::Result<bool> {
        match self {
            Self::Game { id, started_ms } => connection
                .prepare("SELECT 1 FROM games WHERE id = ? AND started_ms = ?")?
                .exists((id, *started_ms as i64)),
            Self::Tournament { id, name } => connection
                .prepare("SELECT 1 FROM tournaments WHERE id = ? AND name = ?")?
                .exists((id, name)),
        }
    }
}

/// Whether the error is about what the file holds, and not about the machine.
fn means_other_content(error: &rusqlite::Error) -> bool {
    use rusqlite::ErrorCode::{DatabaseCorrupt, NotADatabase, Unknown};
    // A missing table has no code of its own.
    matches!(error.sqlite_error_code(), None | Some(DatabaseCorrupt | NotADatabase | Unknown))
}

/// The identities of the database and of its write-ahead log, if it has one.
fn identities(database: &Path) -> [Option<FileIdentity>; 2] {
    [identity(database), identity(&sibling(database, "-wal"))]
}

/// The path of a file that is kept beside the database, with `suffix` added to its name.
pub(crate) fn sibling(database: &Path, suffix: &str) -> PathBuf {
    let mut path = database.as_os_str().to_owned();
    path.push(suffix);
    path.into()
}

#[cfg(unix)]
fn identity(path: &Path) -> Option<FileIdentity> {
    use std::os::unix::fs::MetadataExt;
    // The file is not opened, since to close it again would drop SQLite's locks on it.
    let metadata = path.metadata().ok()?;
    Some(FileIdentity { device: metadata.dev(), inode: metadata.ino() })
}

/// Windows lets nobody delete or rename a file that SQLite has open.
#[cfg(not(unix))]
fn identity(path: &Path) -> Option<FileIdentity> {
    path.exists().then_some(FileIdentity { device: 0, inode: 0 })
}
