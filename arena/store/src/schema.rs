//! The file's version, and the way from each to the next.

use rusqlite::{Connection, TransactionBehavior};

use super::Failure;

/// Step n takes a store from version n to the next.
const MIGRATIONS: [&str; 2] = [include_str!("version_1.sql"), include_str!("version_2.sql")];
/// "TWir", which tells our files from other SQLite files.
const APPLICATION_ID: i32 = 0x5457_6972;

/// The schema's version, if the file is one that we may write to.
fn version(connection: &Connection) -> Result<usize, Failure> {
    let query = "SELECT user_version, application_id, (SELECT count(*) FROM sqlite_schema) FROM pragma_user_version, pragma_application_id";
    match connection.query_row(query, [], |row| {
        Ok((row.get::<_, u32>(0)? as usize, row.get(1)?, row.get::<_, u32>(2)?))
    })? {
        (0, 0, 0) => Ok(0),
        (version, APPLICATION_ID, _) if version <= MIGRATIONS.len() => Ok(version),
        (version, APPLICATION_ID, _) => Err(format!(
            "its schema is version {version}, newer than this Turnwire's {}; upgrade Turnwire",
            MIGRATIONS.len()
        )
        .into()),
        _ => Err("it is another program's database; choose another file with --store".into()),
    }
}

/// Brings the file to the newest version.
pub(super) fn migrate(connection: &mut Connection) -> Result<(), Failure> {
    if version(connection)? == MIGRATIONS.len() {
        return Ok(());
    }
    // With a write-ahead log, readers never wait for a writer.
    connection.pragma_update(None, "journal_mode", "WAL")?;
    let writing = connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
    MIGRATIONS[version(&writing)?..]
        .iter()
        .try_for_each(|migration| writing.execute_batch(migration))?;
    writing.pragma_update(None, "application_id", APPLICATION_ID)?;
    writing.pragma_update(None, "user_version", MIGRATIONS.len() as u32)?;
    Ok(writing.commit()?)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Store;
    use crate::tests::record;

    #[test]
    fn a_store_of_version_1_opens_whole() {
        let folder = tempfile::tempdir().unwrap();
        let (path, record) = (folder.path().join("store"), record("ada"));
        let connection = Connection::open(&path).unwrap();
        connection.execute_batch(MIGRATIONS[0]).unwrap();
        connection.pragma_update(None, "application_id", APPLICATION_ID).unwrap();
        connection.pragma_update(None, "user_version", 1).unwrap();
        let id = Store { path: path.clone(), connection }.add(&record).unwrap();
        let mut store = Store::open(&path).unwrap();
        assert_eq!(version(&store.connection).unwrap(), MIGRATIONS.len());
        assert_eq!(store.game(id).unwrap().unwrap().record, record);
    }

    #[test]
    fn a_newer_or_foreign_file_is_refused_and_left_alone() {
        let folder = tempfile::tempdir().unwrap();
        let [newer, foreign, text] =
            ["newer", "foreign", "text"].map(|name| folder.path().join(name));
        Store::open(&newer).unwrap().connection.pragma_update(None, "user_version", 99).unwrap();
        Connection::open(&foreign).unwrap().execute_batch("CREATE TABLE grades (mark)").unwrap();
        std::fs::write(&text, "a shopping list").unwrap();
        for (path, cause) in [
            (newer, "version 99, newer than"),
            (foreign, "another program's database"),
            (text, "not a database"),
        ] {
            let before = std::fs::read(&path).unwrap();
            let error = Store::open(&path).err().unwrap().to_string();
            assert!(error.contains(cause), "{error}");
            assert_eq!(std::fs::read(&path).unwrap(), before);
        }
    }
}
