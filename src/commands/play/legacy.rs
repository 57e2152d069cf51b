//! A legacy program as the player of `play`. Its wire carries one question at a time, so a question
//! that passes its deadline is still seen through, and the late reply is dropped.

use std::time::Duration;

use tokio::sync::{mpsc, oneshot};
use tokio::time::timeout;
use tower::service_fn;
use tower::util::BoxCloneSyncService;
use turnwire_core::{Answer, Call, Fault, Question};
use turnwire_gateway::layers::SharedPlayer;
use turnwire_referee::SeatedPlayer;

use crate::games::Playable;

/// How long the program gets to hear the end of a game that the administrator has left.
const LAST_NEWS: Duration = Duration::from_secs(1);

type Request<G> = (Call<G>, oneshot::Sender<Result<Answer<G>, Fault>>);

/// Runs `game` with `seated` as its player. Returns its result, and the program's first fault.
pub(super) async fn lend<G: Playable, T>(
    mut seated: SeatedPlayer<'_, G>,
    game: impl AsyncFnOnce(SharedPlayer<G>) -> T,
) -> (T, Option<Fault>) {
    let (requests, queue) = mpsc::unbounded_channel();
    let player = BoxCloneSyncService::new(service_fn(move |call| ask(requests.clone(), call)));
    let mut fault = None;
    let result = {
        let mut relaying = std::pin::pin!(relay(&mut seated, queue, &mut fault));
        let mut playing = std::pin::pin!(game(player));
        tokio::select! {
            result = &mut playing => {
                _ = timeout(LAST_NEWS, relaying).await;
                result
            }
            () = &mut relaying => playing.await,
        }
    };
    seated.leave_game().await;
    (result, fault)
}

async fn ask<G: Playable>(
    requests: mpsc::UnboundedSender<Request<G>>,
    call: Call<G>,
) -> Result<Answer<G>, Fault> {
    let needs_reply =
        G::ACKNOWLEDGES_NOTIFICATIONS || !matches!(call.question, Question::Notify(_));
    let (reply, replied) = oneshot::channel();
    _ = requests.send((call, reply));
    if !needs_reply {
        // To wait for a program that is still thinking would use up the time for our next move.
        return Ok(Answer::Acknowledged);
    }
    replied.await.unwrap_or_else(|_| Err(Fault::Disconnected("it has left".to_owned())))
}

/// Asks each question in turn. After a fault the wire is out of step, and nothing more is asked.
async fn relay<G: Playable>(
    seated: &mut SeatedPlayer<'_, G>,
    mut queue: mpsc::UnboundedReceiver<Request<G>>,
    fault: &mut Option<Fault>,
) {
    while let Some((call, reply)) = queue.recv().await {
        let is_stale = reply.is_closed() && matches!(call.question, Question::Choose(_));
        if is_stale {
            continue;
        }
        let is_news = matches!(call.question, Question::Notify(_));
        let result = match fault {
            Some(fault) => Err(fault.clone()),
            None => seated.ask_within(call, None).await,
        };
        // A program may exit as soon as it knows that its game is over.
        if !is_news {
            *fault = result.as_ref().err().cloned();
        }
        _ = reply.send(result);
    }
}
