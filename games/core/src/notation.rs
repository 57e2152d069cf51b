//! What the games' one-line notations for positions have in common.

use std::fmt::Display;

use crate::{Game, excerpt};

/// Why a line of text is not a position from which a game can start.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct InvalidPosition(String);

impl InvalidPosition {
    /// Wraps a game's own explanation.
    pub fn new(problem: impl Display) -> Self {
        Self(problem.to_string())
    }

    /// The text does not have the words that `form` describes.
    pub fn wrong_form(form: &str, found: &str) -> Self {
        Self(format!("a position is {form}, not {}", excerpt(found)))
    }

    /// A legacy message could be meant for more than one seat.
    pub fn unknown_mover() -> Self {
        Self::new("the message does not say who moves, so name the player")
    }

    /// The position is possible, but nobody can move in it.
    pub fn game_over() -> Self {
        Self::new("the game is over in this position")
    }
}

/// Reads the word of a position that says which seat is to move.
pub fn parse_mover<G: Game>(word: &str) -> Result<usize, InvalidPosition> {
    G::seat(word).ok_or_else(|| {
        let seats = G::SEATS.join(" or ");
        InvalidPosition(format!("the side to move is {seats}, not {}", excerpt(word)))
    })
}
