//! A game in progress, as its referee sees it.

use std::fmt::Display;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::{Answer, Game, Question, UnexpectedValue, Verdict};

/// A game that our referee can run.
pub trait Refereed: Game {
    /// The referee's state of one game.
    type GameState: GameState<Self>;
}

/// One game as its referee sees it: whom to ask what, and who has won. It displays as a board.
///
/// Seats are indices into [`Game::SEATS`].
pub trait GameState<G: Game>: Display + Send {
    /// A game whose dice or opening follow from `seed`.
    fn new(seed: u64, opening: Opening) -> Self;

    /// The seat to ask now, and its question. `None` once every message has been sent.
    fn pending(&self) -> Option<(usize, Question<G>)>;

    /// Applies the answer to the pending question. An illegal one changes nothing.
    fn accept(&mut self, answer: &Answer<G>) -> Verdict;

    /// Goes on without an answer: the pending seat forfeits, unless the game is already decided.
    fn eject(&mut self);

    /// The result, once it is decided. Players may still have to be told.
    fn outcome(&self) -> Option<Outcome>;
}

/// Where a game with no dice starts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Opening {
    /// The opening position of the rules.
    Standard,
    /// From a random early position, so that players who never vary still play different games.
    Varied,
}

impl FromStr for Opening {
    type Err = UnexpectedValue;

    fn from_str(text: &str) -> Result<Self, UnexpectedValue> {
        match text.trim().to_lowercase().as_str() {
            "standard" => Ok(Self::Standard),
            "varied" => Ok(Self::Varied),
            _ => Err(UnexpectedValue::new("standard or varied", text)),
        }
    }
}

/// How a game ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    /// This seat won.
    Won(usize),
    /// Nobody won.
    Drawn,
}
