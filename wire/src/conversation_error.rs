//! The ways in which a conversation can fail.

use turnwire_core::{Fault, ProtocolError};

use crate::WireError;

/// Why a conversation ended before its administrator was done.
#[derive(Debug, thiserror::Error)]
pub enum ConversationError {
    /// The administrator broke the protocol or a limit.
    #[error(transparent)]
    Wire(#[from] WireError),
    /// The administrator hung up when it should not have.
    #[error(transparent)]
    HungUp(ProtocolError),
    /// Our own player had no answer.
    #[error("the strategy gave no answer: {0}")]
    Player(#[from] Fault),
}
