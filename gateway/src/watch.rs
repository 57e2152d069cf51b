//! `turnwire.watch.v1`: the gateway's games, for whoever listens, at no cost to the games.

use std::collections::HashMap;
use std::fmt::Display;
use std::sync::Arc;
use std::time::Duration;

use futures_util::StreamExt;
use futures_util::stream::BoxStream;
use parking_lot::Mutex;
use tokio::sync::{Semaphore, broadcast};
use tokio_stream::wrappers::BroadcastStream;
use tonic::service::Routes;
use tonic::{Request, Response, Status};
use turnwire_core::{Fault, GameId, Wire, message_text};
use turnwire_proto::watch::MOST_GAMES;
use turnwire_proto::watch::v1::gateway_server::{Gateway, GatewayServer};
use turnwire_proto::watch::v1::watch_response::Event;
use turnwire_proto::watch::v1::{Began, Ended, Exchange, WatchRequest, WatchResponse};

const MOST_WATCHERS: usize = 16;
/// How far a watcher may fall behind before it misses events.
const BACKLOG: usize = 1024;

/// Where a process's conversations report, while somebody watches.
#[derive(Clone)]
pub struct Watch {
    events: broadcast::Sender<WatchResponse>,
    /// The games that are followed. Each has the cause of a fallback that is not yet reported.
    games: Arc<Mutex<HashMap<GameId, String>>>,
    watchers: Arc<Semaphore>,
}

impl Default for Watch {
    fn default() -> Self {
        Self {
            events: broadcast::Sender::new(BACKLOG),
            games: Arc::default(),
            watchers: Arc::new(Semaphore::new(MOST_WATCHERS)),
        }
    }
}

impl Watch {
    /// The gRPC service.
    pub fn routes(&self) -> Routes {
        Routes::new(GatewayServer::new(self.clone()))
    }

    pub(crate) fn has_room(&self) -> bool {
        self.events.receiver_count() > 0 && self.games.lock().len() < MOST_GAMES
    }

    /// Reports a new game, unless nobody watches or too many games are watched.
    pub(crate) fn follow<G: Wire>(
        &self,
        id: GameId,
        peer: &dyn Display,
        seat: usize,
    ) -> Option<Box<WatchedGame>> {
        let mut games = self.games.lock();
        if self.events.receiver_count() == 0 || games.len() >= MOST_GAMES {
            return None;
        }
        games.insert(id, String::new());
        drop(games);
        let followed = WatchedGame { watch: self.clone(), game: G::NAME, id, cause: String::new() };
        let seat = if G::TELLS_SEAT { "" } else { G::SEATS[seat] }.to_owned();
        followed.send(Event::Began(Began { peer: peer.to_string(), seat }));
        Some(Box::new(followed))
    }

    /// Marks a game's next reply as the gateway's own.
    pub(crate) fn note_fallback(&self, id: GameId, cause: &Fault) {
        self.games.lock().entry(id).and_modify(|noted| *noted = cause.to_string());
    }
}

/// A game that is watched. Dropping it reports its end.
pub(crate) struct WatchedGame {
    /// Why the gateway hung up, if it did.
    pub cause: String,
    watch: Watch,
    game: &'static str,
    id: GameId,
}

impl WatchedGame {
    pub fn record(&self, sent: &str, reply: &[u8], took: Duration) {
        let fallback = self.watch.games.lock().get_mut(&self.id).map(std::mem::take);
        self.send(Event::Exchange(Exchange {
            sent: sent.to_owned(),
            received: message_text(reply),
            micros: took.as_micros() as u64,
            fallback: fallback.unwrap_or_default(),
        }));
    }

    fn send(&self, event: Event) {
        let (game, game_id) = (self.game.to_owned(), self.id.to_string());
        _ = self.watch.events.send(WatchResponse { game, game_id, event: Some(event) });
    }
}

impl Drop for WatchedGame {
    fn drop(&mut self) {
        let cause = std::mem::take(&mut self.cause);
        self.send(Event::Ended(Ended { cause }));
        self.watch.games.lock().remove(&self.id);
    }
}

#[tonic::async_trait]
impl Gateway for Watch {
    type WatchStream = BoxStream<'static, Result<WatchResponse, Status>>;

    async fn watch(&self, _: Request<WatchRequest>) -> Result<Response<Self::WatchStream>, Status> {
        let place = Arc::clone(&self.watchers).try_acquire_owned().map_err(|_| {
            Status::resource_exhausted(format!("the gateway already has {MOST_WATCHERS} watchers"))
        })?;
        // The only error is that of a watcher that has fallen behind, and it reads on.
        let events = BroadcastStream::new(self.events.subscribe()).filter_map(move |event| {
            let _held = &place;
            std::future::ready(event.ok().map(Ok))
        });
        Ok(Response::new(events.boxed()))
    }
}

#[cfg(test)]
mod tests {
    use turnwire_parcheesi::Parcheesi;

    use super::*;

    #[tokio::test]
    async fn a_watcher_that_does_not_read_misses_events_and_holds_nothing_up() {
        let watch = Watch::default();
        let follow = || watch.follow::<Parcheesi>(GameId(rand::random()), &"peer", 0);
        assert!(follow().is_none());
        let events = watch.watch(Request::new(WatchRequest {})).await.unwrap().into_inner();
        let games: Vec<_> = std::iter::from_fn(follow).collect();
        assert_eq!(games.len(), MOST_GAMES);
        for number in 0..5 * BACKLOG {
            games[0].record(&number.to_string(), b"", Duration::ZERO);
        }
        let first = events.into_future().await.0.unwrap().unwrap().event;
        assert!(
            matches!(first, Some(Event::Exchange(Exchange { sent, .. })) if sent == (4 * BACKLOG).to_string())
        );
    }
}
