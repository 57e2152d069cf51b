//! A game in progress, as its referee sees it.

use std::fmt::Display;

use crate::{Answer, Game, InvalidPosition, Question, Verdict};

/// A game that our referee can run.
pub trait Refereed: Game {
    /// The referee's state of one game.
    type GameState: GameState<Self>;

    /// Positions from which equal players win equally often, one on each line, if the game has any.
    const BALANCED_OPENINGS: Option<&'static str> = None;
}

/// One game as its referee sees it: whom to ask what, and who has won. It displays as a board.
///
/// Seats are indices into [`Game::SEATS`].
pub trait GameState<G: Game>: Display + Send + Sized {
    /// A game whose dice or opening follow from `seed`.
    fn new(seed: u64, opening: Opening) -> Self;

    /// A game that starts from a position in the game's one-line notation. `seed` gives the dice.
    fn from_notation(_notation: &str, _seed: u64) -> Result<Self, InvalidPosition> {
        Err(InvalidPosition::new(format!("{} has no notation for positions", G::NAME)))
    }

    /// The position in that notation. `None` unless a game could start from it.
    fn notation(&self) -> Option<String> {
        None
    }

    /// The seat to ask now, and its question. `None` once every message has been sent.
    fn pending(&self) -> Option<(usize, Question<G>)>;

    /// Whether the pending question is asked only because the protocol requires it, so that its
    /// answer changes nothing on the board.
    fn ignores_answer(&self) -> bool {
        false
    }

    /// Applies the answer to the pending question. An illegal one changes nothing.
    fn accept(&mut self, answer: &Answer<G>) -> Verdict;

    /// Goes on without an answer: the pending seat forfeits, unless the game is already decided.
    fn eject(&mut self);

    /// Ends the game as a draw, in place of the pending move. Players may still have to be told.
    fn declare_draw(&mut self);

    /// The result, once it is decided. Players may still have to be told.
    fn outcome(&self) -> Option<Outcome>;
}

/// Where a game with no dice starts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Opening {
    /// The opening position of the rules.
    Standard,
    /// From a random early position, so that players who never vary still play different games.
    Varied,
}

/// How a game ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    /// This seat won.
    Won(usize),
    /// Nobody won.
    Drawn,
}
