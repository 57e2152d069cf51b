//! The record of a finished game.
//!
//! The store and `replay --json` keep these fields, so none may be renamed or removed.

use std::fmt;
use std::time::SystemTime;

use serde::{Deserialize, Serialize};
use turnwire_core::{Comment, Fault, FaultKind, Outcome};

use crate::ThinkingTime;

/// A finished game.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct GameRecord {
    /// Which game it was, such as `parcheesi`.
    pub game: String,
    /// The seed of its dice or its opening.
    pub seed: u64,
    /// When it began, in milliseconds since 1970.
    pub started_ms: u64,
    /// Who played, in the order of play.
    pub seats: Vec<SeatRecord>,
    /// The last board, as text.
    pub final_board: String,
    /// The cap on its number of moves, if it is a draw for reaching that.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub capped_at: Option<u32>,
    /// Where it was played, if its tournament is spread over several machines.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub machine: Option<Machine>,
    /// Is the same for games with the same moves and the same last board.
    #[serde(skip)]
    pub moves_hash: u64,
    /// Every question and its answer, if they were kept.
    #[serde(skip)]
    pub exchanges: Vec<Exchange>,
}

/// The computer on which a game was played.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Machine {
    /// Its host name, or its node's name.
    pub name: String,
    /// The speed of a short search there, just before the run's first game.
    pub nodes_per_second: u64,
}

/// One player's part in a game.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SeatRecord {
    /// The seat's name, such as `green`.
    pub seat: String,
    /// The entrant's name.
    pub player: String,
    /// Its result.
    pub score: Score,
    /// Why it was ejected, if it was.
    pub forfeit: Option<Forfeit>,
    /// The first warning that the referee gave it.
    pub warning: Option<String>,
    /// Which version of a league's submission played.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub version: Option<String>,
    /// How long its moves took.
    #[serde(skip)]
    pub thinking: ThinkingTime,
    /// What all the rolls added to its chance of winning. It is 0 unless luck was measured.
    #[serde(skip)]
    pub luck: f64,
}

/// A player's result.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[allow(missing_docs, reason = "the names say it all")]
pub enum Score {
    Loss,
    Draw,
    Win,
}

/// Why a player was ejected.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Forfeit {
    /// The kind of fault.
    pub kind: FaultKind,
    /// The fault in words, with its details.
    pub reason: String,
}

/// A question and its answer.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Exchange {
    /// The name of the seat that was asked.
    pub seat: String,
    /// The question in the wire's form, without its frame.
    pub sent: String,
    /// The reply as it arrived. An engine's reply is written as it would be on the wire.
    pub received: String,
    /// How long the reply took, in microseconds.
    pub micros: u64,
    /// The answer in words, if the reply could be read.
    pub answer: Option<String>,
    /// A flaw that the referee accepted with a warning.
    pub warning: Option<String>,
    /// Why the referee did not accept the reply, if it did not.
    pub fault: Option<String>,
    /// With a fault, the last lines that the player printed, if we started it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub output: Option<String>,
    /// The move in our own writing, if `received` is cut or altered and so cannot be read again.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub move_as_read: Option<String>,
    /// What a strategy service has said about its move.
    #[serde(flatten)]
    pub comment: Comment,
}

impl GameRecord {
    /// A sentence that says so, if the game was cut short by the cap on its length.
    pub fn cap_notice(&self) -> Option<String> {
        self.capped_at
            .map(|moves| format!("it is a draw, since it reached the cap of {moves} moves"))
    }
}

impl SeatRecord {
    /// Whether it ran out of time, to answer or to start, which a busy machine can cause.
    pub fn has_timeout(&self) -> bool {
        self.forfeit.as_ref().is_some_and(|forfeit| forfeit.kind.is_timeout())
    }
}

impl Exchange {
    /// The text from which its answer can be read again.
    pub fn readable_reply(&self) -> &str {
        self.move_as_read.as_deref().unwrap_or(&self.received)
    }
}

impl Score {
    /// Its points in a game of so many `players`. A game is worth one point, which a draw shares out.
    pub fn points(self, players: usize) -> f64 {
        match self {
            Self::Win => 1.0,
            Self::Draw => 1.0 / players as f64,
            Self::Loss => 0.0,
        }
    }

    /// The result of the player in `seat`. One that has forfeited loses, however the game ends.
    pub(crate) fn of(seat: usize, outcome: Outcome, has_forfeited: bool) -> Self {
        match outcome {
            _ if has_forfeited => Self::Loss,
            Outcome::Won(winner) if winner == seat => Self::Win,
            Outcome::Won(_) => Self::Loss,
            Outcome::Drawn => Self::Draw,
        }
    }
}

impl From<&Fault> for Forfeit {
    fn from(fault: &Fault) -> Self {
        Self { kind: fault.kind(), reason: fault.to_string() }
    }
}

impl fmt::Display for Score {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Loss => "loss",
            Self::Draw => "draw",
            Self::Win => "win",
        })
    }
}

/// The current time in milliseconds since 1970, as in [`GameRecord::started_ms`].
pub fn now_ms() -> u64 {
    SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_millis() as u64
}
