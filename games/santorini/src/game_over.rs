//! The notification that ends a game.

use std::fmt;

use turnwire_core::excerpt;

/// The message that tells a player who has won.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct GameOver {
    /// The name under which the winner registered.
    pub winner: String,
}

impl fmt::Display for GameOver {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "the game is over, and {} has won", excerpt(&self.winner))
    }
}
