//! Whether a gateway has seen each of its strategies.

use std::sync::Arc;

use parking_lot::Mutex;
use tokio_util::sync::CancellationToken;
use turnwire_core::Game;

use crate::Pool;

/// The strategies that a process must have seen before it is sent games.
///
/// A later outage does not undo that. The other gateways would have the same outage, and a game
/// with fallback moves is better than a refused connection.
#[derive(Clone, Default)]
pub struct Readiness {
    /// For each game, a token that is cancelled once its strategy has been up.
    strategies: Arc<Mutex<Vec<(&'static str, CancellationToken)>>>,
}

impl Readiness {
    /// Adds the strategy of `pool` to those that must have been seen.
    pub fn require<G: Game>(&self, pool: &Pool<G>) {
        self.strategies.lock().push((G::NAME, pool.first_replica_up()));
    }

    /// The games whose strategies have never been up.
    pub(crate) fn missing_games(&self) -> Vec<&'static str> {
        let strategies = self.strategies.lock();
        let unseen = strategies.iter().filter(|(_, first_up)| !first_up.is_cancelled());
        unseen.map(|&(game, _)| game).collect()
    }
}
