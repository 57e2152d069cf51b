//! How others learn of a game while it is being played.

use crate::{Exchange, SeatRecord};

/// Is told what happens in one game. It is dropped when the game is over.
pub trait GameObserver: Send + Sync {
    /// Gives the players, with their forfeits and warnings so far. Their scores are not final.
    fn seats_changed(&self, seats: &[SeatRecord]);

    /// A question has been answered, or its player has failed to answer.
    fn exchanged(&self, exchange: &Exchange);

    /// The game has been scored.
    fn scored(&self, seats: &[SeatRecord]);
}

/// Is told when each game of a run begins.
pub trait RunObserver: Send + Sync {
    /// Returns an observer for the new game, or `None` to leave it unobserved. `game` says which
    /// game is played, such as `parcheesi`.
    fn game_begins(&self, game: &'static str) -> Option<Box<dyn GameObserver>>;
}
