//! Lists games and players, in a time that depends on the list's length and not the store's size.

use std::collections::HashSet;

use rusqlite::{Connection, params};
use turnwire_referee::ArenaError;

use crate::games::{StoredGame, read_without_transcript};
use crate::store::Store;

/// Which games to list.
#[derive(Clone, Copy, Debug, Default)]
pub struct Selection<'a> {
    /// Only those of the player with this name.
    pub player: Option<&'a str>,
    /// Only those that count in the tournament with this number.
    pub tournament: Option<i64>,
    /// Only those with a lower number.
    pub before: Option<i64>,
}

impl Selection<'_> {
    fn newest_numbers(&self, connection: &Connection, count: u32) -> rusqlite::Result<Vec<i64>> {
        let parameters =
            params![self.player, self.tournament, self.before.unwrap_or(i64::MAX), count];
        let mut query = connection.prepare_cached(self.sql())?;
        query.query_map(parameters, |row| row.get(0))?.collect()
    }

    /// The query for the numbers of the games. Its parameters are the player (`?1`), the
    /// tournament (`?2`), the number to stay below (`?3`) and the length of the list (`?4`).
    ///
    /// Each case has its own query, because one query for all of them could not use an index.
    fn sql(&self) -> &'static str {
        match (self.player, self.tournament) {
            (None, None) => "SELECT DISTINCT id FROM games WHERE id < ?3 ORDER BY id DESC LIMIT ?4",
            (Some(_), None) => {
                "SELECT DISTINCT game_id FROM seats \
                 WHERE player = ?1 AND game_id < ?3 \
                 ORDER BY game_id DESC LIMIT ?4"
            }
            (None, Some(_)) => {
                "SELECT DISTINCT id FROM games \
                 WHERE tournament = ?2 AND fixture IS NOT NULL AND id < ?3 \
                 ORDER BY id DESC LIMIT ?4"
            }
            (Some(_), Some(_)) => {
                "SELECT DISTINCT game_id FROM seats CROSS JOIN games ON id = game_id \
                 WHERE player = ?1 AND tournament = ?2 AND fixture IS NOT NULL AND game_id < ?3 \
                 ORDER BY game_id DESC LIMIT ?4"
            }
        }
    }
}

impl Store {
    /// The newest games of a `selection`, without their final boards and their messages.
    pub fn newest(
        &mut self,
        selection: &Selection<'_>,
        max_games: u32,
    ) -> Result<Vec<StoredGame>, ArenaError> {
        self.transaction(|connection| {
            let mut games = Vec::new();
            for id in selection.newest_numbers(connection, max_games)? {
                if let Some(game) = read_without_transcript(connection, id)? {
                    games.push(game);
                }
            }
            Ok(games)
        })
    }

    /// Only the numbers of those games.
    pub fn newest_numbers(
        &mut self,
        selection: &Selection<'_>,
        max_games: u32,
    ) -> Result<Vec<i64>, ArenaError> {
        self.transaction(|connection| Ok(selection.newest_numbers(connection, max_games)?))
    }

    /// The seeds of all the games that belong to no tournament and no match.
    pub fn seeds_of_single_games(&mut self) -> Result<HashSet<u64>, ArenaError> {
        self.transaction(|connection| {
            let mut query = connection.prepare_cached(
                "SELECT seed FROM games WHERE tournament IS NULL AND match_id IS NULL",
            )?;
            let seeds = query.query_map([], |row| Ok(row.get::<_, i64>(0)? as u64))?;
            Ok(seeds.collect::<Result<_, _>>()?)
        })
    }

    /// The first `max_names` names of players, in sorted order.
    pub fn players(&mut self, max_names: u32) -> Result<Vec<String>, ArenaError> {
        self.transaction(|connection| {
            // Each step jumps to the next name in the index, past all the seats of the last.
            let mut query = connection.prepare_cached(
                "WITH RECURSIVE names(name) AS ( \
                     SELECT min(player) FROM seats \
                     UNION ALL \
                     SELECT (SELECT min(player) FROM seats WHERE player > name) \
                     FROM names WHERE name IS NOT NULL \
                 ) \
                 SELECT name FROM names WHERE name IS NOT NULL LIMIT ?",
            )?;
            Ok(query.query_map([max_names], |row| row.get(0))?.collect::<Result<_, _>>()?)
        })
    }
}

#[cfg(test)]
mod tests {
    use rusqlite::StatementStatus;

    use super::*;
    use crate::SettingsChange;
    use crate::testing::{sample_game, sample_record};

    fn add_games(store: &mut Store, player: &str, count: usize) {
        for _ in 0..count {
            store.add(&sample_record(player)).unwrap();
        }
    }

    /// How many steps SQLite's virtual machine takes to list two games.
    fn steps_to_list(store: &mut Store, selection: &Selection<'_>) -> i32 {
        assert_eq!(store.newest(selection, 2).unwrap().len(), 2);
        let query = store.connection.prepare_cached(selection.sql()).unwrap();
        query.reset_status(StatementStatus::VmStep)
    }

    #[test]
    fn a_page_takes_as_many_steps_in_a_large_store_as_in_a_small_one() {
        let mut store = Store::open(":memory:".as_ref()).unwrap();
        let cup = store.save_tournament(&SettingsChange::first("cup", "{}")).unwrap().unwrap();
        for label in ["a", "b", "c"] {
            store.add_tournament_games(cup, &[sample_game("ada", label)]).unwrap();
        }
        let selections = [
            Selection { player: None, tournament: None, before: None },
            Selection { player: Some("ada"), tournament: None, before: None },
            Selection { player: None, tournament: Some(cup), before: None },
            Selection { player: Some("ada"), tournament: Some(cup), before: None },
        ];

        add_games(&mut store, "bob", 5);
        let steps_when_small = selections.map(|selection| steps_to_list(&mut store, &selection));
        add_games(&mut store, "bob", 500);
        let steps_when_large = selections.map(|selection| steps_to_list(&mut store, &selection));
        assert_eq!(steps_when_small, steps_when_large);

        assert_eq!(store.players(9).unwrap(), ["ada", "bob"]);

        let older = Selection { player: Some("ada"), tournament: None, before: Some(3) };
        let ids: Vec<i64> = store.newest(&older, 9).unwrap().iter().map(|game| game.id).collect();
        assert_eq!(ids, [2, 1]);
    }
}
