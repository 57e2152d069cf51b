//! Opens an older store where it cannot be upgraded, as in a read-only folder or on a full disk.

use std::path::Path;

use percent_encoding::{NON_ALPHANUMERIC, percent_encode};
use rusqlite::backup::Backup;
use rusqlite::config::DbConfig;
use rusqlite::{Connection, OpenFlags};

use crate::error::StoreError;
use crate::file_watch::sibling;
use crate::schema;

const READ_ONLY: OpenFlags = OpenFlags::SQLITE_OPEN_READ_ONLY.union(OpenFlags::SQLITE_OPEN_URI);
/// SQLite's layer over the file system that takes no locks.
const VFS_WITHOUT_LOCKS: &str = if cfg!(windows) { "win32-none" } else { "unix-none" };

/// A copy in memory, upgraded there. Writing to it is an error, since what is written would be lost.
pub(crate) fn copy_into_memory(path: &Path) -> Result<Connection, StoreError> {
    let file = open_with_locks(path).or_else(|_| open_without_locks(path))?;
    let mut copy = Connection::open_in_memory()?;
    let all_pages = -1;
    Backup::new(&file, &mut copy)?.step(all_pages)?;

    schema::migrate(&mut copy)?;
    copy.pragma_update(None, "query_only", true)?;
    Ok(copy)
}

fn open_with_locks(path: &Path) -> Result<Connection, StoreError> {
    checked(Connection::open_with_flags(path, READ_ONLY)?)
}

/// A file with a write-ahead log keeps its locks in another file. If that is not there and cannot
/// be made, then nobody is writing.
fn open_without_locks(path: &Path) -> Result<Connection, StoreError> {
    let has_content = |suffix| sibling(path, suffix).metadata().is_ok_and(|file| file.len() > 0);
    if !has_content("-wal") && !has_content("-journal") {
        let encoded = percent_encode(path.as_os_str().as_encoded_bytes(), NON_ALPHANUMERIC);
        let uri = format!("file:{encoded}?immutable=1");
        return checked(Connection::open_with_flags(uri, READ_ONLY)?);
    }

    // An immutable file's log would be ignored. In this mode it is read with no shared memory.
    let file = Connection::open_with_flags_and_vfs(path, READ_ONLY, VFS_WITHOUT_LOCKS)?;
    file.set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, true)?;
    file.pragma_update(None, "locking_mode", "EXCLUSIVE")?;
    checked(file)
}

/// SQLite does not touch a file until the first query.
fn checked(file: Connection) -> Result<Connection, StoreError> {
    schema::supported_version(&file)?;
    Ok(file)
}
