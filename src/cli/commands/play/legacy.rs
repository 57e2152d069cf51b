//! Lets a legacy program be the player of `play`.
//!
//! Its connection carries one question at a time, so a question cannot be abandoned at its
//! deadline. Questions therefore wait in a queue. The program finishes each one that it has been
//! sent, and a late reply is dropped.

use std::pin::pin;
use std::time::Duration;

use tokio::sync::{mpsc, oneshot};
use tokio::time::timeout;
use tower::service_fn;
use turnwire_core::{Answer, Call, Fault, Question};
use turnwire_gateway::layers::SharedPlayer;
use turnwire_referee::SeatedPlayer;

use crate::cli::games::Playable;

/// How long the program has to take the queued notifications, once the administrator has left.
const FLUSH_TIMEOUT: Duration = Duration::from_secs(1);

/// A call that waits in the queue, and where its answer goes.
struct QueuedCall<G: Playable> {
    call: Call<G>,
    reply_to: oneshot::Sender<Result<Answer<G>, Fault>>,
}

/// Runs `play` with `program` as its player. Returns its result, and the program's first fault.
pub(super) async fn with_legacy_player<G: Playable, T>(
    mut program: SeatedPlayer<'_, G>,
    play: impl AsyncFnOnce(SharedPlayer<G>) -> T,
) -> (T, Option<Fault>) {
    let (sender, receiver) = mpsc::unbounded_channel();
    let player = SharedPlayer::new(service_fn(move |call| enqueue(sender.clone(), call)));

    let mut first_fault = None;
    let result = {
        let mut relaying = pin!(relay_calls(receiver, &mut program, &mut first_fault));
        let mut playing = pin!(play(player));
        tokio::select! {
            result = &mut playing => {
                _ = timeout(FLUSH_TIMEOUT, relaying).await;
                result
            }
            () = &mut relaying => playing.await,
        }
    };

    program.leave_game().await;
    (result, first_fault)
}

/// Queues `call` for the program, and waits for the answer if the protocol has one.
async fn enqueue<G: Playable>(
    queue: mpsc::UnboundedSender<QueuedCall<G>>,
    call: Call<G>,
) -> Result<Answer<G>, Fault> {
    let is_notification = matches!(call.question, Question::Notify(_));
    let (reply_to, reply) = oneshot::channel();
    _ = queue.send(QueuedCall { call, reply_to });

    if is_notification && !G::ACKNOWLEDGES_NOTIFICATIONS {
        // Waiting for a program that is still thinking would use up the time for our next move.
        return Ok(Answer::Acknowledged);
    }
    reply.await.unwrap_or_else(|_| Err(Fault::Disconnected("it has left".to_owned())))
}

/// Asks the program each queued question in turn. After a fault its replies cannot be matched to
/// questions, so nothing more is asked, and every call fails with that fault.
async fn relay_calls<G: Playable>(
    mut queue: mpsc::UnboundedReceiver<QueuedCall<G>>,
    program: &mut SeatedPlayer<'_, G>,
    first_fault: &mut Option<Fault>,
) {
    while let Some(QueuedCall { call, reply_to }) = queue.recv().await {
        let is_abandoned_move =
            reply_to.is_closed() && matches!(call.question, Question::Choose(_));
        if is_abandoned_move {
            continue;
        }

        let is_notification = matches!(call.question, Question::Notify(_));
        let result = match first_fault {
            Some(fault) => Err(fault.clone()),
            None => program.ask_within(call, None).await,
        };

        // A failed notification is no fault, since a program may exit as soon as its game is over.
        if !is_notification && let Err(fault) = &result {
            *first_fault = Some(fault.clone());
        }
        _ = reply_to.send(result);
    }
}
