//! The page's settings, and the state that its requests share.

use std::collections::HashMap;
use std::path::Path;
use std::sync::{Arc, Weak};

use parking_lot::Mutex;
use turnwire_core::Picture;
use turnwire_proto::Rpc;
use turnwire_referee::ArenaError;
use turnwire_scheduler::Scheduler;
use turnwire_tables::LiveGames;
use turnwire_wire::Address;

use crate::analysis::AnalysisQueue;
use crate::error::NotFound;
use crate::feed::Feeds;
use crate::handlers::{AnyGameHandlers, GameHandlers};
use crate::seat::AnySeat;
use crate::standings_cache::StandingsCache;
use crate::store_reader::StoreReader;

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
    pub(crate) store: StoreReader,
    pub(crate) standings: StandingsCache,
    pub(crate) feeds: Feeds,
}

impl Page {
    /// A page that reads the store at `store_path`, and has handlers for no game yet. Its hints
    /// and reviews run on the cores of `scheduler`.
    pub fn new(store_path: &Path, scheduler: Scheduler) -> Result<Self, ArenaError> {
        let store = StoreReader::open(store_path)?;
        Ok(Self {
            live: Arc::default(),
            hosts: Vec::new(),
            gateways: Vec::new(),
            handlers: Vec::new(),
            seats: Mutex::default(),
            analysis: AnalysisQueue::new(scheduler),
            standings: StandingsCache::new(store.clone(), store_path)?,
            store,
            feeds: Feeds::default(),
        })
    }

    pub(crate) fn handlers_for(&self, game: &str) -> Result<Arc<dyn AnyGameHandlers>, NotFound> {
        self.handlers
            .iter()
            .find(|handlers| handlers.game_name().eq_ignore_ascii_case(game))
            .cloned()
            .ok_or_else(|| NotFound::GameName(game.to_owned()))
    }
}

impl<G: Picture + Rpc> GameHandlers<G> {
    /// Adds this game to `page`.
    pub fn add_to(self, page: &mut Page) {
        page.handlers.push(Arc::new(self));
    }
}
