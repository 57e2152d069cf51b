//! Stores each tournament's settings, and reads the results of its games.

use std::collections::HashMap;

use rusqlite::{Connection, OptionalExtension, Row, TransactionBehavior, params};
use turnwire_core::FaultKind;
use turnwire_referee::{ArenaError, Machine, Score, ThinkingTime};

use crate::file_watch::WrittenRow;
use crate::row::{read_forfeit_kind, read_machine, read_score, read_thinking_time};
use crate::store::Store;

/// Results are read this many games at a time, since writers wait for each reading.
const GAMES_PER_READING: u32 = 1000;

/// A tournament that has run at least once.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct StoredTournament {
    /// Its number, from 1.
    pub id: i64,
    /// Its name, which no other tournament in the store has.
    pub name: String,
    /// Its settings when it last ran. The store does not look inside them.
    pub settings_json: String,
}

/// New settings for a tournament.
pub struct SettingsChange<'a> {
    /// The tournament's name.
    pub name: &'a str,
    /// The settings that they replace. It is `None` for a new tournament.
    pub previous_json: Option<&'a str>,
    /// The new settings.
    pub settings_json: &'a str,
    /// The games of these players stay in the store, but no longer count.
    pub players_to_redo: &'a [String],
}

impl<'a> SettingsChange<'a> {
    /// The settings of a new tournament.
    pub fn first(name: &'a str, settings_json: &'a str) -> Self {
        Self { name, previous_json: None, settings_json, players_to_redo: &[] }
    }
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
    /// Where the game was played, if that was recorded.
    pub machine: Option<Machine>,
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
            machine: None,
        }
    }
}

/// The results of a tournament's games, by each game's label in the schedule.
pub type TournamentResults = HashMap<String, Vec<SeatResult>>;

/// Is equal to an earlier one only if a tournament's standings are the same as they were then.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ResultsVersion {
    settings_json: String,
    /// A game is never changed. So any change alters this count, or the newest number.
    counted_games: i64,
    newest_game: Option<i64>,
}

impl Store {
    /// Every tournament, the newest first.
    pub fn tournaments(&mut self) -> Result<Vec<StoredTournament>, ArenaError> {
        self.transaction(|connection| {
            let sql = "SELECT id, name, settings FROM tournaments ORDER BY id DESC";
            let mut query = connection.prepare(sql)?;
            Ok(query.query_map([], tournament_from_row)?.collect::<Result<_, _>>()?)
        })
    }

    /// The tournament with this name, if it has run.
    pub fn tournament(&mut self, name: &str) -> Result<Option<StoredTournament>, ArenaError> {
        self.transaction(|connection| Ok(tournament_named(connection, name)?))
    }

    /// Whether a tournament has this number.
    pub fn has_tournament(&mut self, id: i64) -> Result<bool, ArenaError> {
        self.transaction(|connection| {
            Ok(connection.prepare_cached("SELECT 1 FROM tournaments WHERE id = ?")?.exists([id])?)
        })
    }

    /// Stores a tournament's settings and returns its number. It returns `None`, and changes
    /// nothing, if someone else has replaced the previous settings meanwhile.
    pub fn save_tournament(
        &mut self,
        change: &SettingsChange<'_>,
    ) -> Result<Option<i64>, ArenaError> {
        let &SettingsChange { name, previous_json, settings_json, players_to_redo } = change;
        self.write_rows(|connection| {
            let transaction =
                connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
            let stored = tournament_named(&transaction, name)?;
            if stored.as_ref().map(|stored| stored.settings_json.as_str()) != previous_json {
                return Ok((None, None));
            }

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
            Ok((Some(id), Some(WrittenRow::Tournament { id, name: name.to_owned() })))
        })
    }

    /// The results of the games that count in a tournament.
    pub fn results(&mut self, tournament_id: i64) -> Result<TournamentResults, ArenaError> {
        let mut results = TournamentResults::new();
        let mut last_game = 0;
        loop {
            let seats = self.transaction(|connection| {
                Ok(read_results(connection, tournament_id, last_game)?)
            })?;
            let Some((_, last_seat)) = seats.last() else { return Ok(results) };
            last_game = last_seat.game_id;

            for (label, seat) in seats {
                let game = results.entry(label).or_default();
                // Another process may have had the game played again since an earlier reading.
                game.retain(|earlier| earlier.game_id == seat.game_id);
                game.push(seat);
            }
        }
    }

    /// The version of a tournament's results, if there is such a tournament. This counts its games.
    pub fn results_version(
        &mut self,
        tournament_id: i64,
    ) -> Result<Option<ResultsVersion>, ArenaError> {
        self.transaction(|connection| {
            let sql = "SELECT settings, counted, newest FROM tournaments, ( \
                           SELECT count(*) AS counted, max(id) AS newest FROM games \
                           WHERE tournament = ?1 AND fixture IS NOT NULL \
                       ) WHERE id = ?1";
            let version = connection.query_row(sql, [tournament_id], |row| {
                let (settings_json, counted_games, newest_game) = row.try_into()?;
                Ok(ResultsVersion { settings_json, counted_games, newest_game })
            });
            Ok(version.optional()?)
        })
    }

    /// A number that changes whenever anyone else writes to the store. It is cheap to ask for.
    pub fn change_counter(&mut self) -> Result<i64, ArenaError> {
        self.transaction(|connection| {
            Ok(connection.pragma_query_value(None, "data_version", |row| row.get(0))?)
        })
    }
}

/// The seats of the next games after the number `last_game`, in order, each with its game's label.
fn read_results(
    connection: &Connection,
    tournament_id: i64,
    last_game: i64,
) -> rusqlite::Result<Vec<(String, SeatResult)>> {
    let mut query = connection.prepare_cached(
        "SELECT fixture, player, score, forfeit_kind, id, moves_hash, capped_at IS NOT NULL, \
                timed_moves, total_micros, longest_micros, allowed_micros, \
                machine, nodes_per_second \
         FROM ( \
             SELECT * FROM games WHERE tournament = ? AND fixture IS NOT NULL AND id > ? \
             ORDER BY id LIMIT ? \
         ) CROSS JOIN seats ON game_id = id \
         ORDER BY id, position",
    )?;
    let seats = query.query_map(params![tournament_id, last_game, GAMES_PER_READING], |row| {
        let seat = SeatResult {
            game_id: row.get(4)?,
            player: row.get(1)?,
            score: read_score(row, 2)?,
            forfeit_kind: read_forfeit_kind(row, 3)?,
            moves_hash: row.get::<_, i64>(5)? as u64,
            is_capped: row.get(6)?,
            thinking: read_thinking_time(row, 7)?,
            machine: read_machine(row, 11)?,
        };
        Ok((row.get(0)?, seat))
    })?;
    seats.collect()
}

fn tournament_named(
    connection: &Connection,
    name: &str,
) -> rusqlite::Result<Option<StoredTournament>> {
    let sql = "SELECT id, name, settings FROM tournaments WHERE name = ?";
    connection.query_row(sql, [name], tournament_from_row).optional()
}

fn tournament_from_row(row: &Row<'_>) -> rusqlite::Result<StoredTournament> {
    Ok(StoredTournament { id: row.get(0)?, name: row.get(1)?, settings_json: row.get(2)? })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::TournamentGame;
    use crate::testing::{sample_game, sample_record, store_with_cup};

    fn change<'a>(previous: &'a str, new: &'a str, redo: &'a [String]) -> SettingsChange<'a> {
        let first = SettingsChange::first("cup", new);
        SettingsChange { previous_json: Some(previous), players_to_redo: redo, ..first }
    }

    #[test]
    fn results_are_whole_across_readings() {
        let (mut store, cup) = store_with_cup();
        let mut game = sample_game("ada", "");
        game.record.seats.push(game.record.seats[0].clone());
        let game_count = 2 * GAMES_PER_READING as usize + 1;
        let labelled =
            |label: usize| TournamentGame { label: Some(label.to_string()), ..game.clone() };
        store.add_tournament_games(cup, &Vec::from_iter((0..game_count).map(labelled))).unwrap();

        let results = store.results(cup).unwrap();
        assert_eq!(results.len(), game_count);
        assert!(results.values().all(|seats| seats.len() == 2));
    }

    #[test]
    fn a_change_that_another_has_overtaken_does_nothing() {
        let (mut store, cup) = store_with_cup();
        store.add_tournament_games(cup, &[sample_game("ada", "a")]).unwrap();

        assert_eq!(store.save_tournament(&SettingsChange::first("cup", "[]")).unwrap(), None);
        assert_eq!(store.save_tournament(&change("old", "[]", &["ada".into()])).unwrap(), None);
        assert_eq!(store.tournament("cup").unwrap().unwrap().settings_json, "{}");
        assert_eq!(store.results(cup).unwrap().len(), 1);
    }

    #[test]
    fn the_version_changes_with_the_results_or_the_settings_and_with_nothing_else() {
        let (mut store, cup) = store_with_cup();
        let mut version = store.results_version(cup).unwrap();
        let mut has_changed = |store: &mut Store| {
            let new_version = store.results_version(cup).unwrap();
            std::mem::replace(&mut version, new_version) != version
        };

        for (player, label) in [("ada", "a"), ("bob", "b")] {
            store.add_tournament_games(cup, &[sample_game(player, label)]).unwrap();
            assert!(has_changed(&mut store));
        }
        store.add(&sample_record("a guest")).unwrap();
        assert!(!has_changed(&mut store));
        store.save_tournament(&change("{}", "{}", &["ada".into()])).unwrap();
        assert!(has_changed(&mut store));
        store.save_tournament(&change("{}", "[]", &[])).unwrap();
        assert!(has_changed(&mut store));
        assert_eq!(store.results_version(cup + 1).unwrap(), None);
    }
}
