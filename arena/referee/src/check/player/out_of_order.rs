//! The step that sends a player a message out of order, to see how it refuses.

use tokio::time::timeout;
use turnwire_core::{Checkable, message_text, unframed};
use turnwire_proto::Rpc;

use crate::check::finding::Finding;
use crate::{ArenaError, Entrant, RunContext};

const STEP_NAME: &str = "a message out of order is refused";

/// Sends `message` first on a connection, and compares the reply with the spec's refusal. Returns
/// `None` if the player has no connection to send it on.
///
/// No game depends on how a player refuses bad input, so a wrong reply is only a warning.
pub(super) async fn check_refusal<G: Checkable + Rpc>(
    message: &[u8],
    entrant: &Entrant<G>,
    context: &RunContext,
) -> Result<Option<Finding>, ArenaError> {
    let mut player = entrant.take_seat(0, STEP_NAME, context).await?;
    let Some(proxy) = player.proxy() else { return Ok(None) };

    let limit = context.settings.reply_limit.unwrap_or(G::REPLY_LIMIT);
    _ = timeout(limit, proxy.relay(message)).await;
    let received = message_text(proxy.received());
    player.mark_connection_broken();
    player.leave().await;

    let expected = refusal_text::<G>();
    if received == expected {
        return Ok(Some(Finding::passed(STEP_NAME)));
    }
    Ok(Some(Finding {
        sent: Some(message_text(message.trim_ascii())),
        received: Some(received),
        ..Finding::warned(STEP_NAME, format!("the spec's answer is {expected}"))
    }))
}

fn refusal_text<G: Checkable>() -> String {
    let mut bytes = Vec::new();
    G::write_refusal("", &mut bytes);
    message_text(unframed::<G>(&bytes))
}
