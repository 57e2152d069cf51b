//! Opens the store's file and holds the connection to it.

use std::path::{Path, PathBuf};
use std::time::Duration;

use rusqlite::Connection;
use turnwire_referee::ArenaError;
use turnwire_referee::paths::prepare_file;

use crate::error::StoreError;
use crate::file_watch::{FileWatch, WrittenRow};
use crate::schema;

/// How long we wait for another process that is writing.
const BUSY_TIMEOUT: Duration = Duration::from_secs(30);

/// One SQLite file of finished games. Each game is written whole or not at all, and several
/// processes may share the file.
pub struct Store {
    path: PathBuf,
    pub(crate) connection: Connection,
    watch: Option<FileWatch>,
}

impl Store {
    /// SQLite's name for a database that has no file.
    pub const IN_MEMORY: &str = ":memory:";

    /// Opens the store at `path`, and creates it if there is none.
    pub fn open(path: &Path) -> Result<Self, ArenaError> {
        let connection = connect(path).map_err(ArenaError::file(path))?;
        Ok(Self { path: path.to_owned(), watch: FileWatch::new(&connection), connection })
    }

    /// Opens the store for games that are yet to be played. This creates its folder, and refuses a
    /// path that cannot be written before any game is played.
    pub fn open_for_writing(path: &Path) -> Result<Self, ArenaError> {
        if path != Path::new(Self::IN_MEMORY) {
            prepare_file(path)?;
        }
        Self::open(path)
    }

    /// The path of its file.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Whether it has no file.
    pub fn is_in_memory(&self) -> bool {
        self.watch.is_none()
    }

    /// Runs `work` on the connection, and adds the file's path to any error.
    pub(crate) fn with_connection<T>(
        &mut self,
        work: impl FnOnce(&mut Connection) -> Result<T, StoreError>,
    ) -> Result<T, ArenaError> {
        work(&mut self.connection).map_err(ArenaError::file(&self.path))
    }

    /// Runs `work`, which writes one row, and returns that row's id. It fails if the file has been
    /// deleted or replaced, since the row would then be lost.
    pub(crate) fn write(
        &mut self,
        work: impl FnOnce(&mut Connection) -> Result<WrittenRow, StoreError>,
    ) -> Result<i64, ArenaError> {
        let write_and_check = || -> Result<i64, StoreError> {
            let Some(watch) = &mut self.watch else { return Ok(work(&mut self.connection)?.id()) };
            watch.check_files()?;
            watch.check_content(BUSY_TIMEOUT)?;
            let row = work(&mut self.connection)?;
            let id = row.id();
            watch.remember(row, &self.connection);
            watch.check_files()?;
            Ok(id)
        };
        write_and_check().map_err(ArenaError::file(&self.path))
    }
}

fn connect(path: &Path) -> Result<Connection, StoreError> {
    let mut connection = Connection::open(path)?;
    connection.busy_timeout(BUSY_TIMEOUT)?;
    schema::migrate(&mut connection)?;
    Ok(connection)
}
