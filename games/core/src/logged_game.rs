//! A game as the log of a course's own server tells it.

use std::time::Duration;

use crate::{Answer, Fault, Game, Outcome, Question};

/// A finished game that another referee has run.
pub struct LoggedGame<G: Game> {
    /// The name of each seat's player.
    pub players: Vec<String>,
    /// What our referee would have asked in it, and the replies.
    pub exchanges: Vec<LoggedExchange<G>>,
    /// Its result.
    pub outcome: Outcome,
    /// The last board, as text.
    pub final_board: String,
}

/// One question of a [`LoggedGame`].
pub struct LoggedExchange<G: Game> {
    /// Who was asked.
    pub seat: usize,
    /// What it was asked.
    pub question: Question<G>,
    /// Its answer, or why it forfeited.
    pub reply: Result<Answer<G>, Fault>,
    /// How long it took.
    pub took: Duration,
    /// What the server let pass.
    pub warning: Option<String>,
}

/// Why some text is not a log that can be imported.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct LogError(pub String);
