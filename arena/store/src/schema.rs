//! Checks which version of the schema a file has, and migrates it to the newest.

use rusqlite::{Connection, TransactionBehavior};

use crate::error::StoreError;

/// The migration at index n takes a store from version n to version n + 1.
const MIGRATIONS: [&str; 5] = [
    include_str!("version_1.sql"),
    include_str!("version_2.sql"),
    include_str!("version_3.sql"),
    include_str!("version_4.sql"),
    include_str!("version_5.sql"),
];
const NEWEST_VERSION: usize = MIGRATIONS.len();
/// The bytes of "TWir", which tell our files from other SQLite files.
const APPLICATION_ID: i32 = 0x5457_6972;

/// Brings the file to the newest version, and to SQLite's rollback journal.
pub(crate) fn migrate(connection: &mut Connection) -> Result<(), StoreError> {
    let version = supported_version(connection)?;
    // Earlier releases used a write-ahead log. That leaves games outside the file, needs a writable
    // folder even to read, and is unsafe on NFS. It stays while another program has the file open.
    _ = connection.pragma_update(None, "journal_mode", "DELETE");
    if version == NEWEST_VERSION {
        return Ok(());
    }

    let transaction = connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
    // Read the version again: another process may have migrated the file before we locked it.
    let version = supported_version(&transaction)?;
    for migration in &MIGRATIONS[version..] {
        transaction.execute_batch(migration)?;
    }
    transaction.pragma_update(None, "application_id", APPLICATION_ID)?;
    transaction.pragma_update(None, "user_version", NEWEST_VERSION as u32)?;
    Ok(transaction.commit()?)
}

/// The file's version, which is 0 if it is empty. A file that we must not write to is an error.
pub(crate) fn supported_version(connection: &Connection) -> Result<usize, StoreError> {
    let sql = "SELECT user_version, application_id, (SELECT count(*) FROM sqlite_schema) \
               FROM pragma_user_version, pragma_application_id";
    let (version, application_id, schema_entries): (u32, i32, u32) =
        connection.query_row(sql, [], |row| row.try_into())?;
    let version = version as usize;

    let is_empty = version == 0 && application_id == 0 && schema_entries == 0;
    if !is_empty && application_id != APPLICATION_ID {
        return Err(StoreError::ForeignDatabase);
    }
    if version > NEWEST_VERSION {
        return Err(StoreError::NewerSchema { found: version, supported: NEWEST_VERSION });
    }
    Ok(version)
}

#[cfg(test)]
mod tests {
    use std::fs;
    use std::path::Path;

    use super::*;
    use crate::{Selection, Store, replay};

    /// The program of commit 100ff3a, whose schema is version 1, wrote the store and printed the
    /// two texts. `tests/data/README.md` gives the commands.
    #[test]
    fn a_store_of_version_1_opens_whole() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("store");
        fs::write(&path, include_bytes!("../tests/data/version_1.db")).unwrap();
        assert_eq!(supported_version(&Connection::open(&path).unwrap()).unwrap(), 1);

        let mut store = Store::open(&path).unwrap();
        assert_eq!(supported_version(&store.connection).unwrap(), NEWEST_VERSION);
        let new_store = Store::open(&folder.path().join("new")).unwrap();
        assert_eq!(schema_of(&store), schema_of(&new_store));

        let games = store.newest(&Selection::default(), u32::MAX).unwrap();
        let listing = include_str!("../tests/data/version_1_list.txt");
        assert_eq!(replay::list(&games), listing.trim_end());

        let mut exported = Vec::new();
        for listed in games.iter().rev() {
            let game = store.game(listed.id).unwrap().unwrap();
            replay::export(&game, &mut exported).unwrap();
        }
        let exported = String::from_utf8(exported).unwrap();
        let expected = include_str!("../tests/data/version_1_export.jsonl");
        assert_eq!(exported.lines().count(), expected.lines().count());
        for (line, expected_line) in exported.lines().zip(expected.lines()) {
            assert_eq!(line, expected_line);
        }
    }

    #[test]
    fn older_games_are_repeats_of_each_other_if_their_last_boards_are_equal() {
        let mut connection = Connection::open_in_memory().unwrap();
        connection.execute_batch(&MIGRATIONS[..2].concat()).unwrap();
        connection.pragma_update(None, "application_id", APPLICATION_ID).unwrap();
        connection.pragma_update(None, "user_version", 2).unwrap();
        let games = "INSERT INTO games (game, seed, started_ms)
                     VALUES ('', 0, 0), ('', 0, 0), ('', 0, 0);
                     INSERT INTO transcripts
                     VALUES (1, 'one', x''), (2, 'two', x''), (3, 'one', x'')";
        connection.execute_batch(games).unwrap();

        migrate(&mut connection).unwrap();

        let sql = "SELECT group_concat(moves_hash) FROM games";
        let hashes: String = connection.query_row(sql, [], |row| row.get(0)).unwrap();
        assert_eq!(hashes, "1,2,1");
    }

    /// The statements that create the store's tables and indexes.
    fn schema_of(store: &Store) -> Vec<Option<String>> {
        let sql = "SELECT sql FROM sqlite_schema ORDER BY name";
        let mut query = store.connection.prepare(sql).unwrap();
        query.query_map([], |row| row.get(0)).unwrap().map(Result::unwrap).collect()
    }

    #[test]
    fn a_newer_or_foreign_file_is_refused_and_left_alone() {
        let folder = tempfile::tempdir().unwrap();

        let newer = folder.path().join("newer");
        Store::open(&newer).unwrap().connection.pragma_update(None, "user_version", 99).unwrap();
        assert_refused_and_unchanged(&newer, "version 99, newer than");

        let foreign = folder.path().join("foreign");
        Connection::open(&foreign).unwrap().execute_batch("CREATE TABLE grades (mark)").unwrap();
        assert_refused_and_unchanged(&foreign, "another program's database");

        let text = folder.path().join("text");
        fs::write(&text, "a shopping list").unwrap();
        assert_refused_and_unchanged(&text, "not a database");
    }

    #[track_caller]
    fn assert_refused_and_unchanged(path: &Path, cause: &str) {
        let before = fs::read(path).unwrap();
        let error = Store::open(path).err().unwrap().to_string();
        assert!(error.contains(cause), "{error}");
        assert_eq!(fs::read(path).unwrap(), before);
    }
}
