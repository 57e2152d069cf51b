//! The events that a conversation reports.

use std::time::Duration;

use turnwire_core::GameId;

use crate::ConversationError;

/// Is told what happens in a [`Conversation`](crate::Conversation) of the game `G`, to count it or
/// to show it. `()` ignores everything.
///
/// Most methods are called at every turn, so they must be cheap.
pub trait ConversationObserver<G>: Send {
    /// A game has begun.
    fn game_began(&mut self, _game_id: GameId) {}

    /// Whether [`Self::exchanged`] needs the text of the message that has just arrived, which costs
    /// a copy. If not, it gets an empty text.
    fn wants_message_text(&self) -> bool {
        false
    }

    /// An answer is ready to be sent. `is_playing` says whether a game is running after it.
    fn answer_ready(&mut self, _is_playing: bool) {}

    /// We have replied to the administrator's `message`. `framed_reply` is the bytes that we wrote,
    /// and `took` is the time from the question until they were ready.
    fn exchanged(&mut self, _message: &str, _framed_reply: &[u8], _took: Duration) {}

    /// The conversation is ending early.
    fn failed(&mut self, _error: &ConversationError) {}
}

impl<G> ConversationObserver<G> for () {}
