use std::time::Duration;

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
    /// It answered with an error of its own.
    #[error("failed: {0}")]
    Failed(String),
    /// A person gave up.
    #[error("resigned")]
    Resigned,
}

impl Fault {
    /// Whether the player was not there to answer, so that asking again later may succeed.
    pub fn is_absence(&self) -> bool {
        matches!(self, Self::Unreachable(_) | Self::Disconnected(_))
    }

    /// One word for the kind of fault, for counts and labels.
    pub fn kind(&self) -> &'static str {
        match self {
            Self::Unreachable(_) => "unreachable",
            Self::NoShow(_) => "no-show",
            Self::Disconnected(_) => "disconnected",
            Self::Late(_) => "late",
            Self::Unreadable(_) => "unreadable",
            Self::Flood(_) => "flood",
            Self::Illegal(_) => "illegal",
            Self::Failed(_) => "failed",
            Self::Resigned => "resigned",
        }
    }
}
