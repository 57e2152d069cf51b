//! The `turnwire.watch.v1` service, which streams the gateway's games and never delays them.

use std::collections::HashMap;
use std::fmt::Display;
use std::future::ready;
use std::sync::Arc;
use std::time::Duration;

use futures_util::StreamExt;
use futures_util::stream::BoxStream;
use parking_lot::Mutex;
use tokio::sync::{Semaphore, broadcast};
use tokio_stream::wrappers::BroadcastStream;
use tonic::service::Routes;
use tonic::{Request, Response, Status};
use turnwire_core::{Comment, Fault, GameId, Wire, message_text};
use turnwire_proto::watch::MAX_WATCHED_GAMES;
use turnwire_proto::watch::v1::gateway_server::{Gateway, GatewayServer};
use turnwire_proto::watch::v1::watch_response::Event;
use turnwire_proto::watch::v1::{Began, Ended, Exchange, WatchRequest, WatchResponse};
use turnwire_wire::ConversationError;

const MAX_WATCHERS: usize = 16;
/// How many events a watcher may fall behind before it misses some.
const MAX_QUEUED_EVENTS: usize = 1024;

/// Passes the events of a process's games on to its watchers, if it has any.
#[derive(Clone)]
pub struct Watch {
    events: broadcast::Sender<WatchResponse>,
    /// The games that are watched.
    games: Arc<Mutex<HashMap<GameId, NextReply>>>,
    watcher_permits: Arc<Semaphore>,
}

/// What is known of a reply that is not yet reported.
#[derive(Default)]
struct NextReply {
    /// Empty unless it is a fallback.
    fallback_cause: String,
    comment: Comment,
}

impl Default for Watch {
    fn default() -> Self {
        Self {
            events: broadcast::Sender::new(MAX_QUEUED_EVENTS),
            games: Arc::default(),
            watcher_permits: Arc::new(Semaphore::new(MAX_WATCHERS)),
        }
    }
}

impl Watch {
    /// The gRPC service.
    pub fn routes(&self) -> Routes {
        Routes::new(GatewayServer::new(self.clone()))
    }

    fn has_watchers(&self) -> bool {
        self.events.receiver_count() > 0
    }

    /// Whether a game that began now would be watched.
    pub(crate) fn can_watch_another_game(&self) -> bool {
        self.has_watchers() && self.games.lock().len() < MAX_WATCHED_GAMES
    }

    /// Reports a new game, unless nobody watches or too many games are watched.
    pub(crate) fn begin_game<G: Wire>(
        &self,
        id: GameId,
        peer: &dyn Display,
        seat: usize,
    ) -> Option<Box<WatchedGame>> {
        let mut games = self.games.lock();
        if !self.has_watchers() || games.len() >= MAX_WATCHED_GAMES {
            return None;
        }
        games.insert(id, NextReply::default());
        drop(games);

        let watched = WatchedGame { watch: self.clone(), game_name: G::NAME, id, error: None };
        // If the messages tell the seat, a watcher reads it from them.
        let seat_name = if G::TELLS_SEAT { "" } else { G::SEATS[seat] };
        watched.send(Event::Began(Began { peer: peer.to_string(), seat: seat_name.to_owned() }));
        Some(Box::new(watched))
    }

    /// Marks a game's next reply as a fallback, if that game is watched.
    pub(crate) fn note_fallback(&self, id: GameId, cause: &Fault) {
        if let Some(reply) = self.games.lock().get_mut(&id) {
            reply.fallback_cause = cause.to_string();
        }
    }

    /// Adds a strategy's comment to a game's next reply, if that game is watched.
    pub(crate) fn note_comment(&self, id: GameId, comment: Comment) {
        if comment != Comment::default()
            && let Some(reply) = self.games.lock().get_mut(&id)
        {
            reply.comment = comment;
        }
    }

    fn take_next_reply(&self, id: GameId) -> NextReply {
        self.games.lock().get_mut(&id).map(std::mem::take).unwrap_or_default()
    }
}

/// A game that is watched. Dropping it reports its end.
pub(crate) struct WatchedGame {
    watch: Watch,
    game_name: &'static str,
    id: GameId,
    /// Why the gateway hung up, if it did.
    error: Option<String>,
}

impl WatchedGame {
    /// Reports the administrator's `message` and our `reply`.
    pub fn report_exchange(&self, message: &str, reply: &[u8], took: Duration) {
        let NextReply { fallback_cause, comment } = self.watch.take_next_reply(self.id);
        self.send(Event::Exchange(Exchange {
            sent: message.to_owned(),
            received: message_text(reply),
            micros: took.as_micros() as u64,
            fallback: fallback_cause,
            score: comment.score,
            note: comment.note,
        }));
    }

    /// Reports that the game has ended because of `error`.
    pub fn end_with_error(mut self, error: &ConversationError) {
        self.error = Some(error.to_string());
        drop(self);
    }

    fn send(&self, event: Event) {
        let response = WatchResponse {
            game: self.game_name.to_owned(),
            game_id: self.id.to_string(),
            event: Some(event),
        };
        // This fails only if every watcher has left.
        _ = self.watch.events.send(response);
    }
}

impl Drop for WatchedGame {
    fn drop(&mut self) {
        let cause = self.error.take().unwrap_or_default();
        self.send(Event::Ended(Ended { cause }));
        self.watch.games.lock().remove(&self.id);
    }
}

#[tonic::async_trait]
impl Gateway for Watch {
    type WatchStream = BoxStream<'static, Result<WatchResponse, Status>>;

    async fn watch(&self, _: Request<WatchRequest>) -> Result<Response<Self::WatchStream>, Status> {
        let Ok(permit) = Arc::clone(&self.watcher_permits).try_acquire_owned() else {
            let message = format!("the gateway already has {MAX_WATCHERS} watchers");
            return Err(Status::resource_exhausted(message));
        };

        let events = BroadcastStream::new(self.events.subscribe()).filter_map(move |received| {
            // Using the permit moves it into the stream, which holds it until the watcher leaves.
            let _permit = &permit;
            match received {
                Ok(event) => ready(Some(Ok(event))),
                // The watcher has fallen behind. It misses some events, and reads on.
                Err(_) => ready(None),
            }
        });
        Ok(Response::new(events.boxed()))
    }
}

#[cfg(test)]
mod tests {
    use turnwire_parcheesi::Parcheesi;

    use super::*;

    #[tokio::test]
    async fn a_watcher_that_does_not_read_misses_events_and_delays_no_game() {
        let watch = Watch::default();
        let begin_game = || watch.begin_game::<Parcheesi>(GameId(rand::random()), &"peer", 0);
        assert!(begin_game().is_none(), "nobody watches yet");

        let mut events = watch.watch(Request::new(WatchRequest {})).await.unwrap().into_inner();
        let games: Vec<_> = std::iter::from_fn(begin_game).collect();
        assert_eq!(games.len(), MAX_WATCHED_GAMES);

        for number in 0..5 * MAX_QUEUED_EVENTS {
            games[0].report_exchange(&number.to_string(), b"", Duration::ZERO);
        }
        let first = events.next().await.unwrap().unwrap();
        let Some(Event::Exchange(exchange)) = first.event else { panic!("{first:?}") };
        assert_eq!(exchange.sent, (4 * MAX_QUEUED_EVENTS).to_string());
    }
}
