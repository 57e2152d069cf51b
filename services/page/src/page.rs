//! The page's settings, and the state that its requests share.

use std::collections::HashMap;
use std::path::Path;
use std::sync::{Arc, Weak};

use parking_lot::Mutex;
use tokio::sync::{OwnedSemaphorePermit, Semaphore};
use tokio::task::spawn_blocking;
use turnwire_core::Picture;
use turnwire_proto::Rpc;
use turnwire_referee::ArenaError;
use turnwire_store::Store;
use turnwire_tables::LiveGames;
use turnwire_wire::Address;

use crate::analysis::AnalysisQueue;
use crate::error::{Busy, NotFound, RequestError};
use crate::handlers::{AnyGameHandlers, GameHandlers};
use crate::seat::AnySeat;

/// How many games and reviews may be streamed at once.
const MAX_STREAMS: usize = 48;

/// The web page. Set its fields, add each game's [`GameHandlers`], and call [`Page::serve`].
pub struct Page {
    /// The games that it shows as they are played.
    pub live: Arc<LiveGames>,
    /// The host names that it answers to, besides `localhost` and bare addresses.
    pub hosts: Vec<String>,
    /// The gateways whose games it shows too.
    pub gateways: Vec<Address>,
    pub(crate) handlers: Vec<Arc<dyn AnyGameHandlers>>,
    /// The people's seats, by their secret keys. A seat is dropped when its game ends.
    pub(crate) seats: Mutex<HashMap<String, Weak<dyn AnySeat>>>,
    pub(crate) analysis: AnalysisQueue,
    store: Mutex<Store>,
    stream_slots: Arc<Semaphore>,
}

impl Page {
    /// A page that reads the store at `store_path`, and has handlers for no game yet.
    pub fn new(store_path: &Path) -> Result<Self, ArenaError> {
        Ok(Self {
            live: Arc::default(),
            hosts: Vec::new(),
            gateways: Vec::new(),
            handlers: Vec::new(),
            seats: Mutex::default(),
            analysis: AnalysisQueue::new(),
            store: Mutex::new(Store::open(store_path)?),
            stream_slots: Arc::new(Semaphore::new(MAX_STREAMS)),
        })
    }

    pub(crate) fn handlers_for(&self, game: &str) -> Result<Arc<dyn AnyGameHandlers>, NotFound> {
        self.handlers
            .iter()
            .find(|handlers| handlers.game_name().eq_ignore_ascii_case(game))
            .cloned()
            .ok_or_else(|| NotFound::GameName(game.to_owned()))
    }

    /// Runs `query` on a thread that may block.
    pub(crate) async fn query_store<T: Send + 'static>(
        self: &Arc<Self>,
        query: impl FnOnce(&mut Store) -> Result<T, ArenaError> + Send + 'static,
    ) -> Result<T, RequestError> {
        let page = Arc::clone(self);
        let result = spawn_blocking(move || query(&mut page.store.lock())).await?;
        Ok(result?)
    }

    /// A permit that a streamed response holds for as long as it lasts.
    pub(crate) fn reserve_stream(&self) -> Result<OwnedSemaphorePermit, Busy> {
        let slot = Arc::clone(&self.stream_slots).try_acquire_owned();
        slot.map_err(|_| Busy::Streams { limit: MAX_STREAMS })
    }
}

impl<G: Picture + Rpc> GameHandlers<G> {
    /// Adds this game to `page`.
    pub fn add_to(self, page: &mut Page) {
        page.handlers.push(Arc::new(self));
    }
}
