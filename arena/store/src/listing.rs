//! Lists from the store, whose cost follows their length and not the store's.

use rusqlite::params;
use turnwire_referee::ArenaError;

use super::{Store, StoredGame, heading};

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
    /// A query for each case, since one for all could use no index.
    fn query(&self) -> String {
        let (id, from) = match (self.player, self.tournament) {
            (None, None) => ("id", "games WHERE"),
            (Some(_), None) => ("game_id", "seats WHERE player = ?1 AND"),
            (None, Some(_)) => ("id", "games WHERE tournament = ?2 AND fixture IS NOT NULL AND"),
            (Some(_), Some(_)) => (
                "game_id",
                "seats CROSS JOIN games ON id = game_id WHERE player = ?1 AND tournament = ?2 AND fixture IS NOT NULL AND",
            ),
        };
        format!("SELECT DISTINCT {id} FROM {from} {id} < ?3 ORDER BY {id} DESC LIMIT ?4")
    }
}

impl Store {
    /// The newest games of a `selection`, without their messages.
    pub fn newest(
        &mut self,
        selection: &Selection<'_>,
        most: u32,
    ) -> Result<Vec<StoredGame>, ArenaError> {
        self.with(|connection| {
            let Selection { player, tournament, before } = selection;
            let mut query = connection.prepare_cached(&selection.query())?;
            let values = params![player, tournament, before.unwrap_or(i64::MAX), most];
            let ids: Vec<i64> =
                query.query_map(values, |row| row.get(0))?.collect::<Result<_, _>>()?;
            Ok(ids
                .into_iter()
                .filter_map(|id| heading(connection, id).transpose())
                .collect::<Result<_, _>>()?)
        })
    }

    /// The first names in the alphabet, by leaping from one to the next in the index.
    pub fn players(&mut self, most: u32) -> Result<Vec<String>, ArenaError> {
        self.with(|connection| {
            let mut query = connection.prepare_cached(
                "WITH RECURSIVE names(name) AS (SELECT min(player) FROM seats UNION ALL \
                 SELECT (SELECT min(player) FROM seats WHERE player > name) FROM names WHERE name IS NOT NULL) \
                 SELECT name FROM names WHERE name IS NOT NULL LIMIT ?",
            )?;
            Ok(query.query_map([most], |row| row.get(0))?.collect::<Result<_, _>>()?)
        })
    }
}

#[cfg(test)]
mod tests {
    use rusqlite::StatementStatus;

    use super::super::tests::record;
    use super::*;

    #[test]
    fn a_page_takes_as_many_steps_in_a_large_store_as_in_a_small_one() {
        let mut store = Store::open(":memory:".as_ref()).unwrap();
        let tournament = store.begin_tournament("cup", "{}", &[]).unwrap();
        for label in ["a", "b", "c"] {
            store.add_tournament_game(&record("ada"), Some((tournament, label))).unwrap();
        }
        let mut steps_after_adding = |count| {
            (0..count).for_each(|_| _ = store.add(&record("bob")).unwrap());
            [
                (None, None),
                (Some("ada"), None),
                (None, Some(tournament)),
                (Some("ada"), Some(tournament)),
            ]
            .map(|(player, tournament)| {
                let selection = Selection { player, tournament, before: None };
                assert_eq!(store.newest(&selection, 2).unwrap().len(), 2);
                let query = store.connection.prepare_cached(&selection.query()).unwrap();
                query.reset_status(StatementStatus::VmStep)
            })
        };
        assert_eq!(steps_after_adding(5), steps_after_adding(500));
        assert_eq!(store.players(9).unwrap(), ["ada", "bob"]);
        let older = Selection { player: Some("ada"), before: Some(3), ..Selection::default() };
        assert_eq!(
            Vec::from_iter(store.newest(&older, 9).unwrap().iter().map(|game| game.id)),
            [2, 1]
        );
    }
}
