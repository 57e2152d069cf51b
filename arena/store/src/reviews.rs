//! Keeps the reviews of games, so that none is made twice.

use rusqlite::{OptionalExtension, TransactionBehavior, params};
use turnwire_referee::ArenaError;

use crate::store::Store;

/// Which review is meant.
#[derive(Clone, Debug)]
pub struct ReviewKey {
    /// The game's number.
    pub game: i64,
    /// Whose moves were reviewed.
    pub player: String,
    /// All else that the result depends on.
    pub method: String,
}

impl Store {
    /// The number and the kind of each game of `player`, the oldest first.
    pub fn games_of(&mut self, player: &str) -> Result<Vec<(i64, String)>, ArenaError> {
        self.transaction(|connection| {
            let mut query = connection.prepare_cached(
                "SELECT DISTINCT game_id, game FROM seats CROSS JOIN games ON id = game_id \
                 WHERE player = ? ORDER BY game_id",
            )?;
            Ok(query.query_map([player], |row| row.try_into())?.collect::<Result<_, _>>()?)
        })
    }

    /// The text that is kept under each key, if any.
    pub fn reviews(&mut self, keys: &[&ReviewKey]) -> Result<Vec<Option<String>>, ArenaError> {
        self.transaction(|connection| {
            let mut query = connection.prepare_cached(
                "SELECT result FROM reviews WHERE game_id = ? AND player = ? AND method = ?",
            )?;
            let read = |key: &ReviewKey| {
                query
                    .query_row(params![key.game, key.player, key.method], |row| row.get(0))
                    .optional()
            };
            Ok(keys.iter().copied().map(read).collect::<Result<_, _>>()?)
        })
    }

    /// Keeps each text under its key.
    pub fn keep_reviews(&mut self, reviews: &[(ReviewKey, String)]) -> Result<(), ArenaError> {
        self.write_rows(|connection| {
            let transaction =
                connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
            for (key, result) in reviews {
                let row = params![key.game, key.player, key.method, result];
                transaction.execute("INSERT OR REPLACE INTO reviews VALUES (?, ?, ?, ?)", row)?;
            }
            Ok((transaction.commit()?, None))
        })
    }
}
