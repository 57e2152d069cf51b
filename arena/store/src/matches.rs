//! Stores each match's settings, so that one that was stopped can go on.

use rusqlite::params;
use turnwire_referee::{ArenaError, GameRecord};

use crate::games::read_without_transcript;
use crate::store::Store;

/// A match that has begun.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct StoredMatch {
    /// Its number, from 1.
    pub id: i64,
    /// The seed of its games.
    pub seed: u64,
}

impl Store {
    /// Stores a new match. The store does not look inside its settings.
    pub fn begin_match(
        &mut self,
        settings_json: &str,
        seed: u64,
    ) -> Result<StoredMatch, ArenaError> {
        self.transaction(|connection| {
            let sql = "INSERT INTO matches (settings, seed) VALUES (?, ?)";
            connection.execute(sql, params![settings_json, seed as i64])?;
            Ok(StoredMatch { id: connection.last_insert_rowid(), seed })
        })
    }

    /// The matches with these settings that were stopped or still run, the newest first.
    pub fn unfinished_matches(
        &mut self,
        settings_json: &str,
    ) -> Result<Vec<StoredMatch>, ArenaError> {
        self.transaction(|connection| {
            let mut query = connection.prepare(
                "SELECT id, seed FROM matches WHERE settings = ? AND NOT is_finished \
                 ORDER BY id DESC",
            )?;
            let matches = query.query_map([settings_json], |row| {
                Ok(StoredMatch { id: row.get(0)?, seed: row.get::<_, i64>(1)? as u64 })
            })?;
            Ok(matches.collect::<Result<_, _>>()?)
        })
    }

    /// The games of a match, in order, without their final boards and their messages.
    pub fn match_games(&mut self, match_id: i64) -> Result<Vec<GameRecord>, ArenaError> {
        self.transaction(|connection| {
            let mut query =
                connection.prepare("SELECT id FROM games WHERE match_id = ? ORDER BY id")?;
            let mut records = Vec::new();
            for id in query.query_map([match_id], |row| row.get(0))? {
                records.extend(read_without_transcript(connection, id?)?.map(|game| game.record));
            }
            Ok(records)
        })
    }

    /// Marks a match as finished, so that its settings begin a new one.
    pub fn finish_match(&mut self, match_id: i64) -> Result<(), ArenaError> {
        self.transaction(|connection| {
            connection.execute("UPDATE matches SET is_finished = 1 WHERE id = ?", [match_id])?;
            Ok(())
        })
    }
}
