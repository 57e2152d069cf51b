//! Keeps the tables' finished games. Unlike a tournament's, they cannot be played again.

use std::time::Duration;

use parking_lot::Mutex;
use tracing::{error, warn};
use turnwire_referee::{ArenaError, GameRecord};
use turnwire_store::Store;

const RETRY_INTERVAL: Duration = Duration::from_millis(500);

/// The store of all the tables in a process.
pub struct GameKeeper {
    state: Mutex<State>,
}

struct State {
    store: Store,
    /// Whether we have stopped waiting for a busy store. The process is then about to end.
    has_given_up: bool,
}

impl GameKeeper {
    /// It waits for a busy `store`, or for room on the disk, until [`Store::stop_waiting`].
    pub fn new(store: Store) -> Self {
        Self { state: Mutex::new(State { store, has_given_up: false }) }
    }

    /// Stores a game, and returns its number. A game that the store cannot take goes to a second
    /// store beside it, and has no number. This blocks.
    pub(crate) fn keep(&self, record: &GameRecord) -> Option<i64> {
        let mut state = self.state.lock();
        let rescue_path = state.store.rescue_path();
        let mut has_warned = false;
        loop {
            let cause = match state.add(record) {
                Ok(number) => return Some(number),
                Err(ArenaError::Interrupted) => "the store is still locked".to_owned(),
                Err(error) => error.to_string(),
            };

            let rescued = Store::open_for_writing(&rescue_path).and_then(|mut rescue| {
                rescue.stop_waiting = state.store.stop_waiting.clone();
                rescue.add(record)
            });
            if rescued.is_ok() {
                error!(cause, path = ?rescue_path, "a table's game is kept in another store");
                return None;
            }
            if state.store.stop_waiting.is_cancelled() {
                error!(cause, "a table's game was not kept");
                return None;
            }
            if !std::mem::replace(&mut has_warned, true) {
                warn!(cause, "a table's game cannot be stored yet; trying again");
            }
            std::thread::sleep(RETRY_INTERVAL);
        }
    }
}

impl State {
    fn add(&mut self, record: &GameRecord) -> Result<i64, ArenaError> {
        if self.has_given_up {
            return Err(ArenaError::Interrupted);
        }
        let result = self.store.add(record);
        self.has_given_up = matches!(result, Err(ArenaError::Interrupted));
        result
    }
}
