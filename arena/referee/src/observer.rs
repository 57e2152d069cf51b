//! How others learn of a game while it is being played.

use crate::{Exchange, SeatRecord};

/// Hears what happens in one game. It is dropped when the game is over.
pub trait GameObserver: Send + Sync {
    /// These are the players, with their forfeits and warnings so far. Their scores are not final.
    fn seats_changed(&self, seats: &[SeatRecord]);

    /// A question has been answered, or its player has failed to answer.
    fn exchanged(&self, exchange: &Exchange);

    /// The game has been scored.
    fn scored(&self, seats: &[SeatRecord]);
}

/// Hears of each game of a run.
pub trait RunObserver: Send + Sync {
    /// A game of the kind called `game` begins. `None` leaves it unobserved.
    fn game_begins(&self, game: &'static str) -> Option<Box<dyn GameObserver>>;
}
