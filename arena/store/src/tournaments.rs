//! What the store knows of tournaments.

use std::collections::HashMap;

use rusqlite::{OptionalExtension, TransactionBehavior, params};
use turnwire_core::FaultKind;
use turnwire_referee::{ArenaError, Score};

use super::{Store, fault_kind, score};

/// A player's name, its score, and the kind of its forfeit.
pub type SeatResult = (String, Score, Option<FaultKind>);

impl Store {
    /// Every tournament's number, name and settings, the newest first.
    pub fn tournaments(&mut self) -> Result<Vec<(i64, String, String)>, ArenaError> {
        self.with(|connection| {
            let mut query = connection
                .prepare("SELECT id, name, settings FROM tournaments ORDER BY id DESC")?;
            Ok(query.query_map([], |row| row.try_into())?.collect::<Result<_, _>>()?)
        })
    }

    /// A tournament's number and settings, if it has run.
    pub fn tournament(&mut self, name: &str) -> Result<Option<(i64, String)>, ArenaError> {
        let query = "SELECT id, settings FROM tournaments WHERE name = ?";
        self.with(|connection| {
            Ok(connection
                .query_row(query, [name], |row| Ok((row.get(0)?, row.get(1)?)))
                .optional()?)
        })
    }

    /// Records a tournament's settings, and sets aside the games of the players to `redo`.
    pub fn begin_tournament(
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
    pub fn results(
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
                results.entry(row.get(0)?).or_default().push((row.get(1)?, score(row, 2)?, fault_kind(row, 3)?));
            }
            Ok(results)
        })
    }
}
