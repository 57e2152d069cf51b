//! Anything that answers questions, and the ways in which it can fail.

use std::fmt;
use std::str::FromStr;
use std::time::Duration;

use serde::de::IntoDeserializer;
use serde::{Deserialize, Serialize};
use tower::{Service, ServiceExt};

use crate::{Answer, Call, Game};

/// Anything that answers a game's questions. Every fitting tower [`Service`] is one.
pub trait Player<G: Game>: Send {
    /// Asks one question and waits for its answer.
    fn ask(&mut self, call: Call<G>) -> impl Future<Output = Result<Answer<G>, Fault>> + Send;
}

impl<G: Game, S> Player<G> for S
where
    S: Service<Call<G>, Response = Answer<G>, Error = Fault, Future: Send> + Send,
{
    async fn ask(&mut self, call: Call<G>) -> Result<Answer<G>, Fault> {
        self.ready().await?.call(call).await
    }
}

/// Why a player gave no acceptable answer. The texts are safe to print.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Fault {
    /// It could not be started, dialled or found.
    #[error("unreachable: {0}")]
    Unreachable(String),
    /// It did not connect in the time allowed.
    #[error("no show: {0}")]
    NoShow(String),
    /// It went away before it answered.
    #[error("disconnected: {0}")]
    Disconnected(String),
    /// It did not answer in the time allowed.
    #[error("late: no reply within {0:.1?}")]
    Late(Duration),
    /// Its reply is malformed, or not the one that was due.
    #[error("unreadable reply: {0}")]
    Unreadable(String),
    /// Its reply is longer than the limit, in bytes.
    #[error("flood: the reply is longer than the limit of {0} bytes")]
    Flood(usize),
    /// Its move breaks a rule.
    #[error("illegal move: {0}")]
    Illegal(String),
    /// It used more memory than the sandbox allows.
    #[error("out of memory: {0}")]
    Memory(String),
    /// It answered with an error of its own, or passed another limit of the sandbox.
    #[error("failed: {0}")]
    Failed(String),
    /// A person gave up.
    #[error("resigned")]
    Resigned,
}

impl Fault {
    /// Whether the player was not there to answer, so that asking again later may succeed.
    pub fn is_unavailable(&self) -> bool {
        matches!(self, Self::Unreachable(_) | Self::Disconnected(_))
    }

    /// Its kind, without the details.
    pub fn kind(&self) -> FaultKind {
        match self {
            Self::Unreachable(_) => FaultKind::Unreachable,
            Self::NoShow(_) => FaultKind::NoShow,
            Self::Disconnected(_) => FaultKind::Disconnected,
            Self::Late(_) => FaultKind::Late,
            Self::Unreadable(_) => FaultKind::Unreadable,
            Self::Flood(_) => FaultKind::Flood,
            Self::Illegal(_) => FaultKind::Illegal,
            Self::Memory(_) => FaultKind::Memory,
            Self::Failed(_) => FaultKind::Failed,
            Self::Resigned => FaultKind::Resigned,
        }
    }
}

/// The kind of a [`Fault`], for counts and labels. Its names are stored, so they never change.
///
/// The variants are in alphabetical order, which is the order of the counts in reports.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[allow(missing_docs, reason = "`Fault` documents each kind")]
pub enum FaultKind {
    Disconnected,
    Failed,
    Flood,
    Illegal,
    Late,
    Memory,
    NoShow,
    Resigned,
    Unreachable,
    Unreadable,
}

impl FaultKind {
    /// Whether the player ran out of time, to answer or to start.
    pub fn is_timeout(self) -> bool {
        matches!(self, Self::Late | Self::NoShow)
    }
}

impl fmt::Display for FaultKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

impl FromStr for FaultKind {
    type Err = serde::de::value::Error;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        Self::deserialize(name.into_deserializer())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_kind_keeps_the_name_that_stores_hold() {
        let names = [
            "disconnected",
            "failed",
            "flood",
            "illegal",
            "late",
            "memory",
            "no-show",
            "resigned",
            "unreachable",
            "unreadable",
        ];
        let kinds = names.map(|name| name.parse::<FaultKind>().unwrap());
        assert_eq!(kinds.map(|kind| kind.to_string()), names);
        assert!(kinds.is_sorted());
        assert!("slow".parse::<FaultKind>().is_err());
    }
}
