//! Writes and reads a tournament's games in the form in which they move from store to store.

use rusqlite::{Connection, OptionalExtension, TransactionBehavior, params};
use turnwire_referee::{ArenaError, Exchange, GameRecord};

use crate::error::StoreError;
use crate::games::{Origin, insert_game, read_transcript, read_without_transcript};
use crate::store::Store;
use crate::transcript;

/// One reading ends after this many games or bytes of messages, since writers wait for it.
const MAX_GAMES_PER_READING: u32 = 500;
const MAX_BYTES_PER_READING: usize = 4 << 20;

/// A tournament's game, with its messages still compressed.
#[derive(Clone, Debug, PartialEq)]
pub struct TournamentGame {
    /// Its number in the store that it was read from, or 0.
    pub id: i64,
    /// Its place in the schedule. It is `None` if the game no longer counts.
    pub label: Option<String>,
    /// What happened in it, without the exchanges.
    pub record: GameRecord,
    /// The exchanges, as the store keeps them.
    pub messages: Vec<u8>,
}

/// How much of each game is read.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Detail {
    /// Its final board and its messages are left empty.
    Results,
    /// All of it.
    Whole,
}

impl TournamentGame {
    /// A game that has just been played for `label`.
    pub fn pack(mut record: GameRecord, label: String) -> Self {
        let exchanges = std::mem::take(&mut record.exchanges);
        let messages = transcript::compress(&exchanges).expect("text can be written to memory");
        Self { id: 0, label: Some(label), record, messages }
    }

    /// Unpacks its messages, unless they have more than `max_bytes`.
    pub fn exchanges(&self, max_bytes: u64) -> Result<Vec<Exchange>, StoreError> {
        transcript::decompress(&self.messages, max_bytes)
    }
}

impl Store {
    /// Stores all these games of a tournament, or none, and returns their numbers. If a label has a
    /// game already, that one stays, and its number is returned.
    pub fn add_tournament_games(
        &mut self,
        tournament_id: i64,
        games: &[TournamentGame],
    ) -> Result<Vec<i64>, ArenaError> {
        self.write_rows(|connection| {
            let transaction =
                connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
            let mut ids = Vec::new();
            let mut last_row = None;
            for game in games {
                let label = game.label.as_deref();
                if let Some(id) = game_with_label(&transaction, tournament_id, label)? {
                    ids.push(id);
                    continue;
                }
                let origin = Origin { tournament_id: Some(tournament_id), label, match_id: None };
                let row = insert_game(&transaction, &game.record, &game.messages, origin)?;
                ids.push(row.id());
                last_row = Some(row);
            }
            transaction.commit()?;
            Ok((ids, last_row))
        })
    }

    /// The next of a tournament's games after the number `last_id`, whether they count or not.
    pub fn tournament_games(
        &mut self,
        tournament_id: i64,
        last_id: i64,
        detail: Detail,
    ) -> Result<Vec<TournamentGame>, ArenaError> {
        self.transaction(|connection| Ok(read_games(connection, tournament_id, last_id, detail)?))
    }

    /// Lets the games with these numbers no longer count. They stay in the store.
    pub fn set_aside(&mut self, game_ids: &[i64]) -> Result<(), ArenaError> {
        self.write_rows(|connection| {
            let transaction =
                connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
            for id in game_ids {
                transaction.execute("UPDATE games SET fixture = NULL WHERE id = ?", [id])?;
            }
            transaction.commit()?;
            Ok(((), None))
        })
    }
}

fn game_with_label(
    connection: &Connection,
    tournament_id: i64,
    label: Option<&str>,
) -> rusqlite::Result<Option<i64>> {
    let sql = "SELECT id FROM games WHERE tournament = ? AND fixture = ?";
    let mut query = connection.prepare_cached(sql)?;
    query.query_row(params![tournament_id, label], |row| row.get(0)).optional()
}

fn read_games(
    connection: &Connection,
    tournament_id: i64,
    last_id: i64,
    detail: Detail,
) -> rusqlite::Result<Vec<TournamentGame>> {
    // With the `+`, SQLite goes by the numbers. Otherwise it would sort all the games each time.
    let sql = "SELECT id, fixture FROM games WHERE +tournament = ? AND id > ? ORDER BY id LIMIT ?";
    let mut query = connection.prepare_cached(sql)?;
    let mut rows = query.query(params![tournament_id, last_id, MAX_GAMES_PER_READING])?;

    let mut games = Vec::new();
    let mut bytes = 0;
    while bytes < MAX_BYTES_PER_READING
        && let Some(row) = rows.next()?
    {
        let (id, label) = row.try_into()?;
        let Some(stored) = read_without_transcript(connection, id)? else { continue };
        let mut game = TournamentGame { id, label, record: stored.record, messages: Vec::new() };
        if detail == Detail::Whole {
            (game.record.final_board, game.messages) = read_transcript(connection, id)?;
        }
        bytes += game.messages.len();
        games.push(game);
    }
    Ok(games)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{sample_game, sample_record, store_with_cup};

    #[test]
    fn the_first_game_of_a_label_stays() {
        let (mut store, cup) = store_with_cup();
        let games = [sample_game("ada", "a"), sample_game("bob", "a"), sample_game("eve", "b")];
        assert_eq!(store.add_tournament_games(cup, &games).unwrap(), [1, 1, 2]);
        assert_eq!(store.add_tournament_games(cup, &games).unwrap(), [1, 1, 2]);
        assert_eq!(store.game(1).unwrap().unwrap().record, sample_record("ada"));
    }

    #[test]
    fn a_game_is_read_back_whole_even_once_it_is_set_aside() {
        let (mut store, cup) = store_with_cup();
        store.add(&sample_record("a guest")).unwrap();
        let game = sample_game("ada", "a");
        store.add_tournament_games(cup, std::slice::from_ref(&game)).unwrap();
        store.set_aside(&[2]).unwrap();

        let read = store.tournament_games(cup, 0, Detail::Whole).unwrap();
        assert_eq!(read, [TournamentGame { id: 2, label: None, ..game }]);
        assert_eq!(store.tournament_games(cup, 2, Detail::Whole).unwrap(), []);
    }

    #[test]
    fn messages_past_the_limit_are_not_unpacked() {
        let game = sample_game(&"a".repeat(1000), "a");
        assert_eq!(game.exchanges(20_000).unwrap().len(), 2);
        assert!(matches!(game.exchanges(2000), Err(StoreError::MessagesTooLong { .. })));
    }
}
