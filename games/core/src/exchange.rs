//! Questions and answers, the same for every game.

use std::fmt;
use std::time::Instant;

use crate::{Budget, Game, Illegal, Verdict, excerpt};

/// The name that our players give. It has only letters, since some administrators accept nothing else.
pub const DEFAULT_NAME: &str = "Turnwire";

/// What an administrator asks a player.
#[derive(Clone, Debug, PartialEq)]
pub enum Question<G: Game> {
    /// A game begins. The answer is a name.
    Greet(G::Greeting),
    /// It is the player's turn. The answer is a move.
    Choose(G::Situation),
    /// Something happened. The answer is [`Answer::Acknowledged`].
    Notify(G::Notification),
}

/// What a player replies.
#[derive(Clone, Debug, PartialEq)]
pub enum Answer<G: Game> {
    /// The player's name.
    Name(String),
    /// The player's turn.
    Move(G::Move),
    /// The player has received a notification.
    Acknowledged,
}

impl<G: Game> Question<G> {
    /// A valid answer that needs no search.
    pub fn fallback(&self) -> Answer<G> {
        self.answer_with(DEFAULT_NAME, G::fallback)
    }

    /// The answer of a player called `name`, whose moves come from `choose`.
    pub fn answer_with(
        &self,
        name: &str,
        choose: impl FnOnce(&G::Situation) -> G::Move,
    ) -> Answer<G> {
        match self {
            Self::Greet(_) => Answer::Name(name.to_owned()),
            Self::Choose(situation) => Answer::Move(choose(situation)),
            Self::Notify(_) => Answer::Acknowledged,
        }
    }

    /// Whether `answer` is of the right kind and, if it is a move, legal.
    pub fn judge(&self, answer: &Answer<G>) -> Verdict {
        match (self, answer) {
            (Self::Choose(situation), Answer::Move(chosen)) => G::judge(situation, chosen),
            (Self::Greet(_), Answer::Name(_)) | (Self::Notify(_), Answer::Acknowledged) => Ok(None),
            _ => Err(Illegal::out_of_order()),
        }
    }
}

impl<G: Game> fmt::Display for Question<G> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Greet(_) => f.write_str("a game begins"),
            Self::Choose(situation) => situation.fmt(f),
            Self::Notify(notification) => notification.fmt(f),
        }
    }
}

impl<G: Game> fmt::Display for Answer<G> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Name(name) => write!(f, "the name {}", excerpt(name)),
            Self::Move(chosen) => chosen.fmt(f),
            Self::Acknowledged => f.write_str("noted"),
        }
    }
}

/// Names one game in every log, from the socket to the strategy.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct GameId(pub u64);

impl fmt::Display for GameId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:016x}", self.0)
    }
}

/// A question with all that goes with it, so that any replica of a player can answer.
#[derive(Clone, Debug)]
pub struct Call<G: Game> {
    /// The game that it belongs to.
    pub game_id: GameId,
    /// What is asked.
    pub question: Question<G>,
    /// How much work the answer may take.
    pub budget: Budget,
    /// When the answer is no longer of use.
    pub deadline: Option<Instant>,
}
