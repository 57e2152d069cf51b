//! Keeps a match's games, and finds them again when the same match is run after being stopped.

use turnwire_referee::{ArenaError, GameRecord};
use turnwire_store::{Store, StoredMatch};

use crate::run_lock::RunLock;

/// One match in a store. No other process can play it meanwhile.
pub struct MatchStore {
    store: Store,
    stored: StoredMatch,
    /// The games that earlier runs have played.
    pub(super) earlier_games: Vec<GameRecord>,
    /// A store in memory needs none.
    lock: Option<RunLock>,
}

impl MatchStore {
    /// Takes up the newest match with these settings that was stopped before it had more than
    /// `max_games`. If there is none, it begins one with `new_seed`.
    pub fn open(
        mut store: Store,
        settings_json: &str,
        new_seed: u64,
        max_games: u64,
    ) -> Result<Self, ArenaError> {
        if store.is_in_memory() {
            let stored = store.begin_match(settings_json, new_seed)?;
            return Ok(Self { store, stored, earlier_games: Vec::new(), lock: None });
        }

        // A new match is found on the next pass, unless another process takes it first.
        loop {
            for stored in store.unfinished_matches(settings_json)? {
                let name = format!("match.{}", stored.id);
                let Some(lock) = RunLock::try_acquire(store.path(), &name)? else { continue };
                let earlier_games = store.match_games(stored.id)?;
                if earlier_games.len() as u64 <= max_games {
                    return Ok(Self { store, stored, earlier_games, lock: Some(lock) });
                }
            }
            store.begin_match(settings_json, new_seed)?;
        }
    }

    /// The seed with which the match began.
    pub(super) fn seed(&self) -> u64 {
        self.stored.seed
    }

    /// Stores its next game, and returns that game's number in the store.
    pub(super) fn add(&mut self, record: &GameRecord) -> Result<i64, ArenaError> {
        self.store.add_match_game(record, self.stored.id)
    }

    pub(super) fn finish(mut self) -> Result<(), ArenaError> {
        self.store.finish_match(self.stored.id)?;
        if let Some(lock) = self.lock {
            lock.remove();
        }
        Ok(())
    }
}
