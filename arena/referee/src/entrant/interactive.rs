//! Players that another part of the program supplies.

use futures_util::future::BoxFuture;
use turnwire_core::{Answer, Fault, Game, Question};

/// A player that keeps its own time, such as a person. The reply limit does not apply to it.
pub trait InteractivePlayer<G: Game>: Send + Sync {
    /// Asks one question and waits for its answer.
    fn ask(&self, question: Question<G>) -> BoxFuture<'_, Result<Answer<G>, Fault>>;
}
