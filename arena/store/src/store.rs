//! Opens the store's file and holds the connection to it.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use rusqlite::Connection;
use tokio_util::sync::CancellationToken;
use turnwire_referee::ArenaError;
use turnwire_referee::paths::prepare_file;

use crate::busy::{LOCK_TIMEOUT, retry_while_busy};
use crate::error::StoreError;
use crate::file_watch::{FileWatch, WrittenRow, sibling};
use crate::{read_only, schema};

/// How long opening waits for a busy store. Once it is open, we wait until told to stop.
const OPEN_TIMEOUT: Duration = Duration::from_secs(30);

/// One SQLite file of finished games. Each game is written whole or not at all, and several
/// processes on one machine may share the file.
pub struct Store {
    path: PathBuf,
    pub(crate) connection: Connection,
    watch: Option<FileWatch>,
    /// Once this is cancelled, a busy store is [`ArenaError::Interrupted`].
    pub stop_waiting: CancellationToken,
}

impl Store {
    /// SQLite's name for a database that has no file.
    pub const IN_MEMORY: &str = ":memory:";

    /// Opens the store at `path`, and creates it if there is none. One that cannot be written can
    /// still be read.
    pub fn open(path: &Path) -> Result<Self, ArenaError> {
        let connection = match connect(path) {
            // If this fails too, the first error says more.
            Err(error) if error.is_unwritable() => read_only::copy_into_memory(path).or(Err(error)),
            result => result,
        };
        Self::new(path, connection)
    }

    /// Opens the store for games that are yet to be played. This creates its folder, and refuses a
    /// path that cannot be written before any game is played.
    pub fn open_for_writing(path: &Path) -> Result<Self, ArenaError> {
        if path != Path::new(Self::IN_MEMORY) {
            prepare_file(path)?;
        }
        Self::new(path, connect(path))
    }

    fn new(path: &Path, connection: Result<Connection, StoreError>) -> Result<Self, ArenaError> {
        let connection = connection.map_err(ArenaError::file(path))?;
        Ok(Self {
            path: path.to_owned(),
            watch: FileWatch::new(&connection),
            connection,
            stop_waiting: CancellationToken::new(),
        })
    }

    /// The path of its file.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Where a second store may keep the games that this one could not take.
    pub fn rescue_path(&self) -> PathBuf {
        sibling(&self.path, "-rescued")
    }

    /// Whether it has no file.
    pub fn is_in_memory(&self) -> bool {
        self.watch.is_none()
    }

    /// Runs `work` in one transaction, which takes the file's lock only once. Writers wait for it,
    /// so it should be short.
    pub(crate) fn transaction<T>(
        &mut self,
        work: impl Fn(&Connection) -> Result<T, StoreError>,
    ) -> Result<T, ArenaError> {
        self.retry(|connection, _| {
            let transaction = connection.transaction()?;
            let result = work(&transaction)?;
            transaction.commit()?;
            Ok(result)
        })
    }

    /// Runs `work`, which writes one row, and returns that row's id.
    pub(crate) fn write(
        &mut self,
        work: impl Fn(&mut Connection) -> Result<WrittenRow, StoreError>,
    ) -> Result<i64, ArenaError> {
        self.write_rows(|connection| {
            let row = work(connection)?;
            Ok((row.id(), Some(row)))
        })
    }

    /// Runs `work`, which gives its result and the last row that it wrote. It fails if the file has
    /// been deleted or replaced, since the rows would then be lost.
    pub(crate) fn write_rows<T>(
        &mut self,
        work: impl Fn(&mut Connection) -> Result<(T, Option<WrittenRow>), StoreError>,
    ) -> Result<T, ArenaError> {
        self.retry(|connection, watch| {
            let Some(watch) = watch else { return Ok(work(connection)?.0) };
            watch.check_files()?;
            watch.check_content()?;
            let (result, last_row) = work(connection)?;
            if let Some(row) = last_row {
                watch.remember(row, connection);
            }
            watch.check_files()?;
            Ok(result)
        })
    }

    /// Tries `work` until the store is not busy, and adds the file's path to any error.
    fn retry<T>(
        &mut self,
        work: impl Fn(&mut Connection, Option<&mut FileWatch>) -> Result<T, StoreError>,
    ) -> Result<T, ArenaError> {
        let attempt = || work(&mut self.connection, self.watch.as_mut());
        match retry_while_busy(&self.path, || self.stop_waiting.is_cancelled(), attempt) {
            Err(error) if error.is_busy() => Err(ArenaError::Interrupted),
            result => result.map_err(ArenaError::file(&self.path)),
        }
    }
}

fn connect(path: &Path) -> Result<Connection, StoreError> {
    let mut connection = Connection::open(path)?;
    connection.busy_timeout(LOCK_TIMEOUT)?;
    let began = Instant::now();
    retry_while_busy(
        path,
        || began.elapsed() >= OPEN_TIMEOUT,
        || schema::migrate(&mut connection),
    )?;
    Ok(connection)
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;
    use crate::Selection;
    use crate::testing::sample_record;

    fn game_count(store: &mut Store) -> usize {
        store.newest(&Selection::default(), u32::MAX).unwrap().len()
    }

    fn file_names(folder: &Path) -> Vec<std::ffi::OsString> {
        fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().file_name()).collect()
    }

    #[test]
    fn the_store_is_one_whole_file_while_it_is_open_even_if_it_had_a_log() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("store");
        fs::write(&path, include_bytes!("../tests/data/version_1.db")).unwrap();
        let mode = |row: &rusqlite::Row<'_>| row.get::<_, String>(0);
        let first_mode =
            Connection::open(&path).unwrap().pragma_query_value(None, "journal_mode", mode);
        assert_eq!(first_mode.unwrap(), "wal");

        let mut store = Store::open_for_writing(&path).unwrap();
        store.add(&sample_record("ada")).unwrap();

        assert_eq!(file_names(folder.path()), ["store"]);
        let copy = folder.path().join("copy");
        fs::copy(&path, &copy).unwrap();
        assert_eq!(game_count(&mut Store::open(&copy).unwrap()), game_count(&mut store));
    }

    #[test]
    fn a_game_waits_for_a_writer_or_a_reader_until_it_is_told_to_stop() {
        for lock in ["BEGIN IMMEDIATE", "BEGIN EXCLUSIVE", "BEGIN; SELECT count(*) FROM games"] {
            let folder = tempfile::tempdir().unwrap();
            let path = folder.path().join("store");
            let mut store = Store::open_for_writing(&path).unwrap();
            store.add(&sample_record("first")).unwrap();
            let other = Connection::open(&path).unwrap();
            other.execute_batch(lock).unwrap();

            store.stop_waiting.cancel();
            let refused = store.add(&sample_record("not waited for"));
            assert!(matches!(refused, Err(ArenaError::Interrupted)), "{lock}: {refused:?}");

            store.stop_waiting = CancellationToken::new();
            std::thread::spawn(move || {
                std::thread::sleep(3 * LOCK_TIMEOUT);
                drop(other);
            });
            assert_eq!(store.add(&sample_record("waited for")).unwrap(), 2, "{lock}");
        }
    }
}
