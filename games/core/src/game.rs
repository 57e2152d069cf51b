//! The rules of a game, as generic code sees them.

use std::fmt::{Debug, Display};
use std::hash::Hash;
use std::time::Duration;

/// The rules of one game, and the kinds of question that its players are asked.
pub trait Game: Copy + Debug + PartialEq + Send + Sync + 'static {
    /// The name in commands, flags and metrics.
    const NAME: &'static str;
    /// The seats' names, in the order of play.
    const SEATS: &'static [&'static str];
    /// How long an engine thinks by default.
    const MOVE_TIME: Duration = Duration::from_secs(1);
    /// How long a referee waits for a reply by default.
    const REPLY_LIMIT: Duration = Duration::from_secs(10);
    /// By default a game is a draw after this many moves, counting those of all the players.
    const MAX_MOVES: u32 = 10_000;

    /// What a player learns when it is asked its name.
    type Greeting: Clone + Debug + PartialEq + Send + Sync;
    /// All that is needed to choose a move. It displays as a board.
    type Situation: Clone + Debug + Display + PartialEq + Send + Sync;
    /// Something that a player is told, and that needs no decision.
    type Notification: Clone + Debug + Display + PartialEq + Send + Sync;
    /// A player's whole turn.
    type Move: Clone + Debug + Display + Hash + PartialEq + Send + Sync;

    /// Whether `chosen` may be played in `situation`.
    fn judge(situation: &Self::Situation, chosen: &Self::Move) -> Verdict;

    /// A legal move, found at once.
    fn fallback(situation: &Self::Situation) -> Self::Move;

    /// The seat called `name`, in any letter case.
    fn seat(name: &str) -> Option<usize> {
        Self::SEATS.iter().position(|seat| seat.eq_ignore_ascii_case(name.trim()))
    }
}

/// A move is accepted, perhaps with a warning, or it is illegal.
pub type Verdict = Result<Option<String>, Illegal>;

/// The rule that a move breaks, in a student's words.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct Illegal(pub String);

impl Illegal {
    /// Wraps a game's own explanation.
    pub fn new(rule: impl Display) -> Self {
        Self(rule.to_string())
    }

    /// An answer of the wrong kind, or to no question at all.
    pub fn out_of_order() -> Self {
        Self::new("that is not the kind of answer that is due")
    }
}
