//! The administrator's four messages, and a player's two fixed replies.

use crate::{Board, Color, Square};

/// The reply that the spec requires of a player when a message is malformed or out of order.
pub const REFUSAL: &str = "Santorini is broken! Too many tourists in such a small place...";

/// A player's reply to `Game Over`.
pub(super) const ACKNOWLEDGEMENT: &str = "OK";

/// One message from the administrator, without what earlier messages have said.
pub(crate) enum Request {
    Register,
    Place {
        color: Color,
        /// The opponent's workers 1 and 2, if it has placed them.
        taken: Option<[Square; 2]>,
    },
    Play(Board),
    GameOver {
        winner: String,
    },
}

impl Request {
    /// The protocol's word for this message.
    pub(crate) fn name(&self) -> &'static str {
        match self {
            Self::Register => "Register",
            Self::Place { .. } => "Place",
            Self::Play(_) => "Play",
            Self::GameOver { .. } => "Game Over",
        }
    }
}
