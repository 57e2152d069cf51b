//! The SQLite file that keeps finished games and tournaments, and their [`replay`] as text.
//!
//! This crate is internal, and any release may change it. Build on `turnwire` instead.

mod listing;
pub mod replay;
mod schema;
mod tournaments;

use std::io::{self, BufReader, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use flate2::Compression;
use flate2::read::GzDecoder;
use flate2::write::GzEncoder;
use rusqlite::{Connection, OptionalExtension, Row, TransactionBehavior, params};
use turnwire_core::FaultKind;
use turnwire_referee::paths::prepare_file;
use turnwire_referee::{ArenaError, Exchange, Forfeit, GameRecord, Score, SeatRecord};

pub use self::listing::Selection;
pub use self::tournaments::SeatResult;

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

type Failure = Box<dyn std::error::Error>;

impl Store {
    /// Opens the store at `path`, and makes it if there is none.
    pub fn open(path: &Path) -> Result<Self, ArenaError> {
        let open = || -> Result<Connection, Failure> {
            let mut connection = Connection::open(path)?;
            connection.busy_timeout(BUSY_LIMIT)?;
            schema::migrate(&mut connection)?;
            Ok(connection)
        };
        Ok(Self { connection: open().map_err(ArenaError::file(path))?, path: path.to_owned() })
    }

    /// Opens the store for games that are yet to be played. Its folder is made, and a path that
    /// could not take them is refused now.
    pub fn open_for_writing(path: &Path) -> Result<Self, ArenaError> {
        if path != Path::new(":memory:") {
            prepare_file(path)?;
        }
        Self::open(path)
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
        self.add_tournament_game(record, None)
    }

    pub fn add_tournament_game(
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
                let (kind, reason) = forfeit.as_ref().map(|forfeit| (forfeit.kind.to_string(), &forfeit.reason)).unzip();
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
}

fn score(row: &Row<'_>, column: usize) -> rusqlite::Result<Score> {
    Ok(match row.get_ref(column)?.as_str()? {
        "win" => Score::Win,
        "draw" => Score::Draw,
        _ => Score::Loss,
    })
}

fn fault_kind(row: &Row<'_>, column: usize) -> rusqlite::Result<Option<FaultKind>> {
    let name = row.get_ref(column)?.as_str_or_null()?;
    let kind = name.map(str::parse).transpose();
    kind.map_err(|error| {
        rusqlite::Error::FromSqlConversionFailure(
            column,
            rusqlite::types::Type::Text,
            Box::new(error),
        )
    })
}

fn heading(connection: &Connection, id: i64) -> rusqlite::Result<Option<StoredGame>> {
    let seat = |row: &Row<'_>| {
        let forfeit = Option::zip(fault_kind(row, 3)?, row.get(4)?)
            .map(|(kind, reason)| Forfeit { kind, reason });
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
        let forfeit = Some(Forfeit { kind: FaultKind::Late, reason: text() });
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
            output: Some(text()),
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
        let path = folder.path().join("store");
        let record = record("x'); DROP TABLE games; --\n\0é");
        let id = Store::open(&path).unwrap().add(&record).unwrap();
        assert_eq!(
            Store::open(&path).unwrap().game(id).unwrap(),
            Some(StoredGame { id, tournament: None, record })
        );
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
