//! Stores each tournament's settings, and reads the results of its games.

use std::collections::HashMap;

use rusqlite::{OptionalExtension, Row, TransactionBehavior, params};
use turnwire_core::FaultKind;
use turnwire_referee::{ArenaError, Score, ThinkingTime};

use crate::file_watch::WrittenRow;
use crate::row::{read_forfeit_kind, read_score, read_thinking_time};
use crate::store::Store;

/// A tournament that has run at least once.
#[derive(Debug)]
pub struct StoredTournament {
    /// Its number, from 1.
    pub id: i64,
    /// Its name, which no other tournament in the store has.
    pub name: String,
    /// Its settings when it last ran. The store does not look inside them.
    pub settings_json: String,
}

/// How one player did in one game.
#[derive(Debug)]
pub struct SeatResult {
    /// The game's number in the store.
    pub game_id: i64,
    /// The player's name.
    pub player: String,
    /// Whether it won, drew or lost.
    pub score: Score,
    /// The kind of its forfeit, if it forfeited.
    pub forfeit_kind: Option<FaultKind>,
    /// How long its moves took.
    pub thinking: ThinkingTime,
    /// The game's hash, which tells a repeated game from a new one.
    pub moves_hash: u64,
    /// Whether the game is a draw for reaching the cap on its length.
    pub is_capped: bool,
}

impl SeatResult {
    /// A result with nothing more to it, in a game that no other repeats.
    pub fn new(game_id: i64, player: &str, score: Score) -> Self {
        Self {
            game_id,
            player: player.to_owned(),
            score,
            forfeit_kind: None,
            thinking: ThinkingTime::default(),
            moves_hash: game_id as u64,
            is_capped: false,
        }
    }
}

/// The results of a tournament's games, by each game's label in the schedule.
pub type TournamentResults = HashMap<String, Vec<SeatResult>>;

impl Store {
    /// Every tournament, the newest first.
    pub fn tournaments(&mut self) -> Result<Vec<StoredTournament>, ArenaError> {
        self.with_connection(|connection| {
            let sql = "SELECT id, name, settings FROM tournaments ORDER BY id DESC";
            let mut query = connection.prepare(sql)?;
            Ok(query.query_map([], tournament_from_row)?.collect::<Result<_, _>>()?)
        })
    }

    /// The tournament with this name, if it has run.
    pub fn tournament(&mut self, name: &str) -> Result<Option<StoredTournament>, ArenaError> {
        self.with_connection(|connection| {
            let sql = "SELECT id, name, settings FROM tournaments WHERE name = ?";
            Ok(connection.query_row(sql, [name], tournament_from_row).optional()?)
        })
    }

    /// Stores a tournament's settings and returns its number. The games of `players_to_redo` stay
    /// in the store, but lose their labels, so that they no longer count.
    pub fn begin_tournament(
        &mut self,
        name: &str,
        settings_json: &str,
        players_to_redo: &[String],
    ) -> Result<i64, ArenaError> {
        self.write(|connection| {
            let transaction =
                connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
            let id = transaction.query_row(
                "INSERT INTO tournaments (name, settings) VALUES (?1, ?2) \
                 ON CONFLICT DO UPDATE SET settings = ?2 RETURNING id",
                [name, settings_json],
                |row| row.get(0),
            )?;
            for player in players_to_redo {
                transaction.execute(
                    "UPDATE games SET fixture = NULL \
                     WHERE tournament = ? AND id IN (SELECT game_id FROM seats WHERE player = ?)",
                    params![id, player],
                )?;
            }
            transaction.commit()?;
            Ok(WrittenRow::Tournament { id, name: name.to_owned() })
        })
    }

    /// The results of the games that count in a tournament.
    pub fn results(&mut self, tournament_id: i64) -> Result<TournamentResults, ArenaError> {
        self.with_connection(|connection| {
            // The `+` stops SQLite from using an index on that column. One pass over the rows in
            // their order is faster than a seek for each game.
            let mut query = connection.prepare(
                "SELECT fixture, player, score, forfeit_kind, id, moves_hash, \
                        capped_at IS NOT NULL, \
                        timed_moves, total_micros, longest_micros, allowed_micros \
                 FROM games CROSS JOIN seats ON game_id = id \
                 WHERE +tournament = ? AND fixture IS NOT NULL",
            )?;
            let mut rows = query.query([tournament_id])?;

            let mut results = TournamentResults::new();
            while let Some(row) = rows.next()? {
                let label = row.get(0)?;
                let seat = SeatResult {
                    game_id: row.get(4)?,
                    player: row.get(1)?,
                    score: read_score(row, 2)?,
                    forfeit_kind: read_forfeit_kind(row, 3)?,
                    moves_hash: row.get::<_, i64>(5)? as u64,
                    is_capped: row.get(6)?,
                    thinking: read_thinking_time(row, 7)?,
                };
                results.entry(label).or_default().push(seat);
            }
            Ok(results)
        })
    }
}

fn tournament_from_row(row: &Row<'_>) -> rusqlite::Result<StoredTournament> {
    Ok(StoredTournament { id: row.get(0)?, name: row.get(1)?, settings_json: row.get(2)? })
}
