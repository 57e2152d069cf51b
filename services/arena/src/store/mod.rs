mod listing;

use std::collections::HashMap;
use std::io::{self, BufReader, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use flate2::Compression;
use flate2::read::GzDecoder;
use flate2::write::GzEncoder;
use rusqlite::{Connection, OptionalExtension, Row, TransactionBehavior, params};

pub use self::listing::Selection;
use crate::{ArenaError, Exchange, Forfeit, GameRecord, Score, SeatRecord};

/// Step n takes a store from version n to the next.
const MIGRATIONS: [&str; 2] = [include_str!("version_1.sql"), include_str!("version_2.sql")];
/// "TWir", which tells our files from other SQLite files.
const APPLICATION_ID: i32 = 0x5457_6972;
/// How long we wait for another process that is writing.
const BUSY_LIMIT: Duration = Duration::from_secs(30);

/// One SQLite file of finished games. Each is written whole or not at all, and several processes
/// may share the file.
pub struct Store {
    path: PathBuf,
    connection: Connection,
}

/// A game in the store.
#[derive(Debug, PartialEq)]
pub struct StoredGame {
    /// Its number, from 1.
    pub id: i64,
    /// The tournament that it was played in.
    pub tournament: Option<String>,
    /// The game.
    pub record: GameRecord,
}

/// A player's name, its score, and the kind of its forfeit.
pub(crate) type SeatResult = (String, Score, Option<String>);

type Failure = Box<dyn std::error::Error>;

impl Store {
    /// Opens the store at `path`, and makes it if there is none.
    pub fn open(path: &Path) -> Result<Self, ArenaError> {
        let open = || -> Result<Connection, Failure> {
            let mut connection = Connection::open(path)?;
            connection.busy_timeout(BUSY_LIMIT)?;
            if version(&connection)? < MIGRATIONS.len() {
                migrate(&mut connection)?;
            }
            Ok(connection)
        };
        Ok(Self { connection: open().map_err(ArenaError::file(path))?, path: path.to_owned() })
    }

    /// Where it is.
    pub fn path(&self) -> &Path {
        &self.path
    }

    fn with<T>(
        &mut self,
        work: impl FnOnce(&mut Connection) -> Result<T, Failure>,
    ) -> Result<T, ArenaError> {
        work(&mut self.connection).map_err(ArenaError::file(&self.path))
    }

    /// Keeps a game that is no part of a tournament, and returns its number.
    pub fn add(&mut self, record: &GameRecord) -> Result<i64, ArenaError> {
        self.add_fixture(record, None)
    }

    pub(crate) fn add_fixture(
        &mut self,
        record: &GameRecord,
        fixture: Option<(i64, &str)>,
    ) -> Result<i64, ArenaError> {
        self.with(|connection| {
            let (exchanges, (tournament, fixture)) = (compress(&record.exchanges)?, fixture.unzip());
            let writing = connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
            writing.execute(
                "INSERT INTO games (game, seed, started_ms, tournament, fixture) VALUES (?, ?, ?, ?, ?)",
                params![record.game, record.seed as i64, record.started_ms as i64, tournament, fixture],
            )?;
            let id = writing.last_insert_rowid();
            for (position, SeatRecord { seat, player, score, forfeit, warning }) in (0..).zip(&record.seats) {
                let (kind, reason) = forfeit.as_ref().map(|forfeit| (&forfeit.kind, &forfeit.reason)).unzip();
                let values = params![id, position, seat, player, score.to_string(), kind, reason, warning];
                writing.execute("INSERT INTO seats VALUES (?, ?, ?, ?, ?, ?, ?, ?)", values)?;
            }
            writing.execute("INSERT INTO transcripts VALUES (?, ?, ?)", params![id, record.final_board, exchanges])?;
            writing.commit()?;
            Ok(id)
        })
    }

    /// The game with this number, with its messages.
    pub fn game(&mut self, id: i64) -> Result<Option<StoredGame>, ArenaError> {
        self.with(|connection| {
            let Some(mut game) = heading(connection, id)? else { return Ok(None) };
            let query = "SELECT final_board, exchanges FROM transcripts WHERE game_id = ?";
            let (board, packed): (String, Vec<u8>) =
                connection.query_row(query, [id], |row| Ok((row.get(0)?, row.get(1)?)))?;
            let lines = serde_json::Deserializer::from_reader(BufReader::new(GzDecoder::new(
                packed.as_slice(),
            )));
            (game.record.final_board, game.record.exchanges) =
                (board, lines.into_iter().collect::<Result<_, _>>()?);
            Ok(Some(game))
        })
    }

    /// Every tournament's number, name and settings, the newest first.
    pub(crate) fn tournaments(&mut self) -> Result<Vec<(i64, String, String)>, ArenaError> {
        self.with(|connection| {
            let mut query = connection
                .prepare("SELECT id, name, settings FROM tournaments ORDER BY id DESC")?;
            Ok(query.query_map([], |row| row.try_into())?.collect::<Result<_, _>>()?)
        })
    }

    /// A tournament's number and settings, if it has run.
    pub(crate) fn tournament(&mut self, name: &str) -> Result<Option<(i64, String)>, ArenaError> {
        let query = "SELECT id, settings FROM tournaments WHERE name = ?";
        self.with(|connection| {
            Ok(connection
                .query_row(query, [name], |row| Ok((row.get(0)?, row.get(1)?)))
                .optional()?)
        })
    }

    /// Records a tournament's settings, and sets aside the games of the players to `redo`.
    pub(crate) fn begin_tournament(
        &mut self,
        name: &str,
        settings: &str,
        redo: &[String],
    ) -> Result<i64, ArenaError> {
        self.with(|connection| {
            let writing = connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
            let upsert = "INSERT INTO tournaments (name, settings) VALUES (?1, ?2) ON CONFLICT DO UPDATE SET settings = ?2 RETURNING id";
            let id = writing.query_row(upsert, [name, settings], |row| row.get(0))?;
            for player in redo {
                let set_aside = "UPDATE games SET fixture = NULL WHERE tournament = ? AND id IN (SELECT game_id FROM seats WHERE player = ?)";
                writing.execute(set_aside, params![id, player])?;
            }
            writing.commit()?;
            Ok(id)
        })
    }

    /// A tournament's results, by fixture.
    pub(crate) fn results(
        &mut self,
        tournament: i64,
    ) -> Result<HashMap<String, Vec<SeatResult>>, ArenaError> {
        self.with(|connection| {
            // The plus keeps SQLite to one pass in the order of the rows, in place of a seek for each game.
            let mut query = connection.prepare(
                "SELECT fixture, player, score, forfeit_kind FROM games CROSS JOIN seats ON game_id = id \
                 WHERE +tournament = ? AND fixture IS NOT NULL",
            )?;
            let (mut rows, mut results) = (query.query([tournament])?, HashMap::<_, Vec<_>>::new());
            while let Some(row) = rows.next()? {
                results.entry(row.get(0)?).or_default().push((row.get(1)?, score(row, 2)?, row.get(3)?));
            }
            Ok(results)
        })
    }
}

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

fn migrate(connection: &mut Connection) -> Result<(), Failure> {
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

fn score(row: &Row<'_>, column: usize) -> rusqlite::Result<Score> {
    Ok(match row.get_ref(column)?.as_str()? {
        "win" => Score::Win,
        "draw" => Score::Draw,
        _ => Score::Loss,
    })
}

fn heading(connection: &Connection, id: i64) -> rusqlite::Result<Option<StoredGame>> {
    let seat = |row: &Row<'_>| {
        let forfeit =
            Option::zip(row.get(3)?, row.get(4)?).map(|(kind, reason)| Forfeit { kind, reason });
        Ok(SeatRecord {
            seat: row.get(0)?,
            player: row.get(1)?,
            score: score(row, 2)?,
            forfeit,
            warning: row.get(5)?,
        })
    };
    let query = "SELECT seat, player, score, forfeit_kind, forfeit, warning FROM seats WHERE game_id = ? ORDER BY position";
    let seats =
        connection.prepare_cached(query)?.query_map([id], seat)?.collect::<Result<_, _>>()?;
    let game = |row: &Row<'_>| {
        let (seed, started_ms) = (row.get::<_, i64>(1)? as u64, row.get::<_, i64>(2)? as u64);
        let record = GameRecord {
            game: row.get(0)?,
            seed,
            started_ms,
            seats,
            final_board: String::new(),
            exchanges: Vec::new(),
        };
        Ok(StoredGame { id, tournament: row.get(3)?, record })
    };
    let query = "SELECT game, seed, started_ms, name FROM games LEFT JOIN tournaments ON tournaments.id = tournament WHERE games.id = ?";
    connection.query_row(query, [id], game).optional()
}

fn compress(exchanges: &[Exchange]) -> io::Result<Vec<u8>> {
    let mut packer = GzEncoder::new(Vec::new(), Compression::default());
    for exchange in exchanges {
        packer.write_all((serde_json::to_string(exchange)? + "\n").as_bytes())?;
    }
    packer.finish()
}

#[cfg(test)]
mod tests {
    use super::*;

    pub(super) fn record(text: &str) -> GameRecord {
        let text = || text.to_owned();
        let forfeit = Some(Forfeit { kind: "late".to_owned(), reason: text() });
        let seats = vec![SeatRecord {
            seat: text(),
            player: text(),
            score: Score::Draw,
            forfeit,
            warning: Some(text()),
        }];
        let exchange = Exchange {
            seat: text(),
            sent: text(),
            received: text(),
            micros: 7,
            answer: None,
            warning: None,
            fault: Some(text()),
        };
        GameRecord {
            game: text(),
            seed: u64::MAX,
            started_ms: 1,
            seats,
            final_board: text(),
            exchanges: vec![exchange; 2],
        }
    }

    #[test]
    fn a_game_comes_back_whole_whatever_its_text() {
        let folder = tempfile::tempdir().unwrap();
        let (path, record) =
            (folder.path().join("store"), record("x'); DROP TABLE games; --\n\0é"));
        let id = Store::open(&path).unwrap().add(&record).unwrap();
        assert_eq!(
            Store::open(&path).unwrap().game(id).unwrap(),
            Some(StoredGame { id, tournament: None, record })
        );
    }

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

    #[test]
    fn a_full_disk_loses_only_the_game_that_did_not_fit() {
        let folder = tempfile::tempdir().unwrap();
        let mut store = Store::open(&folder.path().join("store")).unwrap();
        store.add(&record("first")).unwrap();
        store.connection.pragma_update(None, "max_page_count", 1).unwrap();
        assert!(
            store
                .add(&record(&"x".repeat(50_000)))
                .unwrap_err()
                .to_string()
                .contains("disk is full")
        );
        assert_eq!(store.newest(&Selection::default(), 9).unwrap().len(), 1);
    }
}
