//! The web page: live and stored games, standings, a seat for a person, and a reader of messages.
//!
//! It runs on a thread of its own, with its own connection to the store, so that no viewer can
//! delay a game. The routes under `/api` serve the page alone, and may change with it.
//!
//! This crate is internal, and any release may change it. Build on `turnwire` instead.

mod assets;
mod export;
mod frames;
mod games;
mod gateways;
mod guard;
mod handlers;
mod paste;
mod review;
mod seats;
mod server;
mod tournaments;

use std::collections::HashMap;
use std::path::Path;
use std::sync::{Arc, Weak};
use std::time::Duration;

use axum::http::StatusCode;
use parking_lot::Mutex;
use tokio::sync::Semaphore;
use tokio::time::timeout;
use turnwire_referee::ArenaError;
use turnwire_store::Store;
use turnwire_tables::LiveGames;
use turnwire_wire::Address;

pub use self::export::export;
use self::handlers::AnyGameHandlers;
pub use self::handlers::GameHandlers;
use self::seats::AnySeat;

const MOST_STREAMS: usize = 48;
/// How long a hint, a paste or a step of a review waits for the one core that they share.
const THINKING_PATIENCE: Duration = Duration::from_secs(5);

/// A page that is being put together.
pub struct Page {
    /// The games that it shows as they are played.
    pub live: Arc<LiveGames>,
    /// The host names that it answers to, besides `localhost` and bare addresses.
    pub hosts: Vec<String>,
    /// The gateways whose games it shows too.
    pub gateways: Vec<Address>,
    rooms: Vec<Arc<dyn AnyGameHandlers>>,
    store: Mutex<Store>,
    seats: Mutex<HashMap<String, Weak<dyn AnySeat>>>,
    streams: Arc<Semaphore>,
    thinking: Arc<Semaphore>,
}

/// Why a request is refused, in words for the person at the page.
type Refusal = (StatusCode, String);

impl Page {
    /// A page over the store at `path`, that knows no game yet.
    pub fn new(path: &Path) -> Result<Self, ArenaError> {
        Ok(Self {
            live: Arc::default(),
            hosts: Vec::new(),
            gateways: Vec::new(),
            rooms: Vec::new(),
            store: Mutex::new(Store::open(path)?),
            seats: Mutex::default(),
            streams: Arc::new(Semaphore::new(MOST_STREAMS)),
            thinking: Arc::new(Semaphore::new(1)),
        })
    }

    fn room(&self, game: &str) -> Result<Arc<dyn AnyGameHandlers>, Refusal> {
        let room = self.rooms.iter().find(|room| room.game().eq_ignore_ascii_case(game));
        room.cloned()
            .ok_or_else(|| missing(format!("game called {}", turnwire_core::excerpt(game))))
    }

    async fn read<T: Send + 'static>(
        self: &Arc<Self>,
        query: impl FnOnce(&mut Store) -> Result<T, ArenaError> + Send + 'static,
    ) -> Result<T, Refusal> {
        let page = Arc::clone(self);
        blocking(move || query(&mut page.store.lock())).await?.map_err(failure)
    }

    /// Runs an engine, on no more than one core for all viewers together.
    async fn think<T: Send + 'static>(
        &self,
        job: impl FnOnce() -> T + Send + 'static,
    ) -> Result<T, Refusal> {
        let core = timeout(THINKING_PATIENCE, Arc::clone(&self.thinking).acquire_owned()).await;
        let core = core.map_err(|_| busy("the engine is busy with other requests"))?;
        blocking(move || (job(), core).0).await
    }
}

async fn blocking<T: Send + 'static>(
    job: impl FnOnce() -> T + Send + 'static,
) -> Result<T, Refusal> {
    tokio::task::spawn_blocking(job).await.map_err(failure)
}

fn failure(cause: impl ToString) -> Refusal {
    (StatusCode::INTERNAL_SERVER_ERROR, cause.to_string())
}

fn missing(what: impl std::fmt::Display) -> Refusal {
    (StatusCode::NOT_FOUND, format!("there is no {what}"))
}

fn wrong(problem: impl ToString) -> Refusal {
    (StatusCode::BAD_REQUEST, problem.to_string())
}

fn busy(cause: impl std::fmt::Display) -> Refusal {
    (StatusCode::TOO_MANY_REQUESTS, format!("{cause}; try again in a moment"))
}
