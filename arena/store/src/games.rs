//! Writes one game to the store, and reads one back.

use std::time::Duration;

use rusqlite::{Connection, OptionalExtension, Row, TransactionBehavior, params};
use turnwire_referee::{ArenaError, Forfeit, GameRecord, SeatRecord};

use crate::error::StoreError;
use crate::file_watch::WrittenRow;
use crate::row::{read_forfeit_kind, read_machine, read_score, read_thinking_time};
use crate::store::Store;
use crate::transcript;

/// A game in the store.
#[derive(Debug, PartialEq)]
pub struct StoredGame {
    /// Its number, from 1.
    pub id: i64,
    /// The name of the tournament that it was played in.
    pub tournament: Option<String>,
    /// What happened in it.
    pub record: GameRecord,
}

/// What a game was played for.
#[derive(Clone, Copy, Default)]
pub(crate) struct Origin<'a> {
    pub tournament_id: Option<i64>,
    pub label: Option<&'a str>,
    pub match_id: Option<i64>,
}

impl Store {
    /// Stores a game that belongs to no tournament and no match, and returns its number.
    pub fn add(&mut self, record: &GameRecord) -> Result<i64, ArenaError> {
        self.write(|connection| write_game(connection, record, Origin::default()))
    }

    /// Stores the next game of a match, and returns its number.
    pub fn add_match_game(
        &mut self,
        record: &GameRecord,
        match_id: i64,
    ) -> Result<i64, ArenaError> {
        let origin = Origin { match_id: Some(match_id), ..Origin::default() };
        self.write(|connection| write_game(connection, record, origin))
    }

    /// The game with this number, with its final board and its messages.
    pub fn game(&mut self, id: i64) -> Result<Option<StoredGame>, ArenaError> {
        let found = self.transaction(|connection| {
            let Some(game) = read_without_transcript(connection, id)? else { return Ok(None) };
            Ok(Some((game, read_transcript(connection, id)?)))
        })?;

        // Decompress after the transaction, so that writers do not wait for it.
        let Some((mut game, (final_board, compressed))) = found else { return Ok(None) };
        game.record.final_board = final_board;
        game.record.exchanges =
            transcript::decompress(&compressed, u64::MAX).map_err(ArenaError::file(self.path()))?;
        Ok(Some(game))
    }
}

fn write_game(
    connection: &mut Connection,
    record: &GameRecord,
    origin: Origin<'_>,
) -> Result<WrittenRow, StoreError> {
    // Compress before the transaction, so that other writers do not wait for it.
    let compressed = transcript::compress(&record.exchanges)?;

    let transaction = connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
    let row = insert_game(&transaction, record, &compressed, origin)?;
    transaction.commit()?;
    Ok(row)
}

/// Inserts a game whose messages are already `compressed`. The caller holds a transaction.
pub(crate) fn insert_game(
    connection: &Connection,
    record: &GameRecord,
    compressed: &[u8],
    origin: Origin<'_>,
) -> rusqlite::Result<WrittenRow> {
    // SQLite's integers are signed. The casts keep every bit, and reading casts them back.
    // The column `fixture` holds the label.
    let mut statement = connection.prepare_cached(
        "INSERT INTO games (game, seed, started_ms, capped_at, moves_hash, machine, \
                            nodes_per_second, tournament, fixture, match_id) \
         VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
    )?;
    let machine = record.machine.as_ref();
    let id = statement.insert(params![
        record.game,
        record.seed as i64,
        record.started_ms as i64,
        record.capped_at,
        record.moves_hash as i64,
        machine.map(|machine| &machine.name),
        machine.map(|machine| machine.nodes_per_second as i64),
        origin.tournament_id,
        origin.label,
        origin.match_id
    ])?;

    for (position, seat) in (0..).zip(&record.seats) {
        insert_seat(connection, id, position, seat)?;
    }
    connection.execute(
        "INSERT INTO transcripts VALUES (?, ?, ?)",
        params![id, record.final_board, compressed],
    )?;
    Ok(WrittenRow::Game { id, started_ms: record.started_ms })
}

fn insert_seat(
    connection: &Connection,
    game_id: i64,
    position: i64,
    record: &SeatRecord,
) -> rusqlite::Result<()> {
    let SeatRecord { seat, player, score, forfeit, warning, version, thinking, luck } = record;
    let micros = |time: Duration| time.as_micros() as i64;
    let score = score.to_string();
    let forfeit_kind = forfeit.as_ref().map(|forfeit| forfeit.kind.to_string());
    let forfeit_reason = forfeit.as_ref().map(|forfeit| &forfeit.reason);
    connection.execute(
        "INSERT INTO seats VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
        params![
            game_id,
            position,
            seat,
            player,
            score,
            forfeit_kind,
            forfeit_reason,
            warning,
            version,
            thinking.moves,
            micros(thinking.total),
            micros(thinking.longest),
            thinking.allowed.map(micros),
            luck
        ],
    )?;
    Ok(())
}

/// The game with this number, with its final board and its messages left empty.
pub(crate) fn read_without_transcript(
    connection: &Connection,
    id: i64,
) -> rusqlite::Result<Option<StoredGame>> {
    let seats = read_seats(connection, id)?;

    let sql = "SELECT game, seed, started_ms, name, capped_at, moves_hash, machine, \
                      nodes_per_second \
               FROM games LEFT JOIN tournaments ON tournaments.id = tournament \
               WHERE games.id = ?";
    let game = connection.prepare_cached(sql)?.query_row([id], |row| {
        let record = GameRecord {
            game: row.get(0)?,
            seed: row.get::<_, i64>(1)? as u64,
            started_ms: row.get::<_, i64>(2)? as u64,
            seats,
            final_board: String::new(),
            capped_at: row.get(4)?,
            machine: read_machine(row, 6)?,
            moves_hash: row.get::<_, i64>(5)? as u64,
            exchanges: Vec::new(),
        };
        Ok(StoredGame { id, tournament: row.get(3)?, record })
    });
    game.optional()
}

/// A game's final board, and its compressed messages.
pub(crate) fn read_transcript(
    connection: &Connection,
    id: i64,
) -> rusqlite::Result<(String, Vec<u8>)> {
    let sql = "SELECT final_board, exchanges FROM transcripts WHERE game_id = ?";
    connection.prepare_cached(sql)?.query_row([id], |row| row.try_into())
}

fn read_seats(connection: &Connection, game_id: i64) -> rusqlite::Result<Vec<SeatRecord>> {
    let mut query = connection.prepare_cached(
        "SELECT seat, player, score, forfeit_kind, forfeit, warning, version, luck, \
                timed_moves, total_micros, longest_micros, allowed_micros \
         FROM seats WHERE game_id = ? ORDER BY position",
    )?;
    query.query_map([game_id], seat_from_row)?.collect()
}

fn seat_from_row(row: &Row<'_>) -> rusqlite::Result<SeatRecord> {
    let forfeit = match (read_forfeit_kind(row, 3)?, row.get(4)?) {
        (Some(kind), Some(reason)) => Some(Forfeit { kind, reason }),
        _ => None,
    };
    Ok(SeatRecord {
        seat: row.get(0)?,
        player: row.get(1)?,
        score: read_score(row, 2)?,
        forfeit,
        warning: row.get(5)?,
        version: row.get(6)?,
        luck: row.get(7)?,
        thinking: read_thinking_time(row, 8)?,
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Selection;
    use crate::testing::sample_record;

    #[test]
    fn a_game_comes_back_whole_whatever_its_text() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("store");
        let record = sample_record("x'); DROP TABLE games; --\n\0é");

        let id = Store::open(&path).unwrap().add(&record).unwrap();

        let stored = Store::open(&path).unwrap().game(id).unwrap();
        assert_eq!(stored, Some(StoredGame { id, tournament: None, record }));
    }

    #[test]
    fn a_full_disk_loses_only_the_game_that_did_not_fit() {
        let folder = tempfile::tempdir().unwrap();
        let mut store = Store::open(&folder.path().join("store")).unwrap();
        store.add(&sample_record("first")).unwrap();
        // This stops the file from growing, as a full disk would.
        store.connection.pragma_update(None, "max_page_count", 1).unwrap();

        let error = store.add(&sample_record(&"x".repeat(50_000))).unwrap_err();

        assert!(error.to_string().contains("disk is full"), "{error}");
        assert_eq!(store.newest(&Selection::default(), 9).unwrap().len(), 1);
    }
}
