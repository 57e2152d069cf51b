//! A finished game. The store and `replay --json` keep these fields, so they are only ever added to.

use std::fmt;
use std::time::SystemTime;

use serde::{Deserialize, Serialize};
use turnwire_core::{Fault, FaultKind};

/// A finished game.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct GameRecord {
    /// Which game it was, such as `parcheesi`.
    pub game: String,
    /// What its dice or its opening followed from.
    pub seed: u64,
    /// When it began, in milliseconds since 1970.
    pub started_ms: u64,
    /// Who played, in the order of play.
    pub seats: Vec<SeatRecord>,
    /// The last board, as text. Empty if the messages were not kept.
    pub final_board: String,
    /// Every question and its answer, if they were kept.
    #[serde(skip)]
    pub exchanges: Vec<Exchange>,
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
    /// The first thing that the referee let pass with a warning.
    pub warning: Option<String>,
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
    /// The whole reason.
    pub reason: String,
}

/// A question and its answer.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Exchange {
    /// Who was asked.
    pub seat: String,
    /// The question in the wire's form, without its frame.
    pub sent: String,
    /// The reply as it came. An engine's is in the form that it would have on the wire.
    pub received: String,
    /// How long the reply took.
    pub micros: u64,
    /// The answer in words, if the reply could be read.
    pub answer: Option<String>,
    /// What the referee let pass.
    pub warning: Option<String>,
    /// What it did not.
    pub fault: Option<String>,
    /// With a fault, the last lines that the player printed, if we started it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub output: Option<String>,
}

impl GameRecord {
    /// Whether a player ran out of time, to answer or to start, which a busy machine can cause.
    pub fn has_timeout(&self) -> bool {
        self.seats
            .iter()
            .flat_map(|seat| &seat.forfeit)
            .any(|forfeit| matches!(forfeit.kind, FaultKind::Late | FaultKind::NoShow))
    }
}

impl From<&Fault> for Forfeit {
    fn from(fault: &Fault) -> Self {
        Self { kind: fault.kind(), reason: fault.to_string() }
    }
}

impl fmt::Display for Score {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(["loss", "draw", "win"][*self as usize])
    }
}

/// The time now, as [`GameRecord::started_ms`] has it.
pub fn now_ms() -> u64 {
    SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_millis() as u64
}
