//! The trait by which another crate supplies a player, such as a person on the web page.

use futures_util::future::BoxFuture;
use turnwire_core::{Answer, Fault, Game, Question};

/// A player to whom the reply limit does not apply, such as a person.
pub trait InteractivePlayer<G: Game>: Send + Sync {
    /// Asks one question and waits for its answer.
    fn ask(&self, question: Question<G>) -> BoxFuture<'_, Result<Answer<G>, Fault>>;
}
