//! A game's frames as JSON, which are built once for all who are looking at it.

use std::collections::HashMap;
use std::sync::{Arc, Weak};

use parking_lot::Mutex;
use tokio::sync::{OwnedSemaphorePermit, Semaphore, watch};
use turnwire_store::StoredGame;
use turnwire_tables::{GameProgress, LiveGame};

use crate::error::RequestError;
use crate::frames::AnyFrameBuilder;
use crate::handlers::AnyGameHandlers;
use crate::responses::{GameSummary, to_json};

/// How many different stored games are in memory at once. A request for another waits.
const MAX_STORED_FEEDS: usize = 64;

/// One live or stored game.
pub(crate) struct Feed {
    pub handlers: Arc<dyn AnyGameHandlers>,
    pub progress: watch::Receiver<GameProgress>,
    source: Source,
    frames: Mutex<Frames>,
}

enum Source {
    Live(Arc<LiveGame>),
    Stored { summary: GameSummary, _slot: OwnedSemaphorePermit },
}

struct Frames {
    builder: Box<dyn AnyFrameBuilder>,
    /// The frames of each exchange that a viewer has reached.
    by_exchange: Vec<Vec<Box<str>>>,
}

/// The feeds that have a viewer. A feed is dropped when its last viewer has it all, or leaves.
pub(crate) struct Feeds {
    live: Mutex<HashMap<String, Weak<Feed>>>,
    /// This stays locked while a game is read, so that a crowd reads it only once.
    stored: tokio::sync::Mutex<HashMap<i64, Weak<Feed>>>,
    stored_slots: Arc<Semaphore>,
}

impl Default for Feeds {
    fn default() -> Self {
        Self {
            live: Mutex::default(),
            stored: Default::default(),
            stored_slots: Arc::new(Semaphore::new(MAX_STORED_FEEDS)),
        }
    }
}

impl Feeds {
    pub fn of_live(&self, game: Arc<LiveGame>, handlers: Arc<dyn AnyGameHandlers>) -> Arc<Feed> {
        let mut feeds = self.live.lock();
        if let Some(feed) = feeds.get(&game.id).and_then(Weak::upgrade) {
            return feed;
        }

        let id = game.id.clone();
        let feed = Feed::new(handlers, game.subscribe(), Source::Live(game));
        feeds.retain(|_, feed| feed.strong_count() > 0);
        feeds.insert(id, Arc::downgrade(&feed));
        feed
    }

    /// The feed of the stored game `number`. It awaits `read` only if there is none yet.
    pub async fn of_stored(
        &self,
        number: i64,
        read: impl Future<Output = Result<(StoredGame, Arc<dyn AnyGameHandlers>), RequestError>>,
    ) -> Result<Arc<Feed>, RequestError> {
        let mut feeds = self.stored.lock().await;
        if let Some(feed) = feeds.get(&number).and_then(Weak::upgrade) {
            return Ok(feed);
        }

        let slot = Arc::clone(&self.stored_slots).acquire_owned().await;
        let slot = slot.expect("the semaphore is never closed");
        let (game, handlers) = read.await?;
        let source = Source::Stored { summary: GameSummary::of_stored(&game), _slot: slot };
        // A stored game never changes, so nothing is sent on this channel.
        let (_sender, progress) = watch::channel(GameProgress::ended_after(game.record.exchanges));

        let feed = Feed::new(handlers, progress, source);
        feeds.retain(|_, feed| feed.strong_count() > 0);
        feeds.insert(number, Arc::downgrade(&feed));
        Ok(feed)
    }
}

impl Feed {
    fn new(
        handlers: Arc<dyn AnyGameHandlers>,
        progress: watch::Receiver<GameProgress>,
        source: Source,
    ) -> Arc<Self> {
        let frames = Frames { builder: handlers.frame_builder(), by_exchange: Vec::new() };
        Arc::new(Self { handlers, progress, source, frames: Mutex::new(frames) })
    }

    pub fn summary(&self, progress: &GameProgress) -> GameSummary {
        match &self.source {
            Source::Live(game) => GameSummary::of_live(game, progress),
            Source::Stored { summary, .. } => summary.clone(),
        }
    }

    /// Passes the JSON of each frame of the exchange at `index` to `write`.
    pub fn write_frames(&self, index: usize, mut write: impl FnMut(&str)) {
        let mut frames = self.frames.lock();
        while frames.by_exchange.len() <= index {
            let exchange = Arc::clone(&self.progress.borrow().exchanges[frames.by_exchange.len()]);
            let views = frames.builder.views(&exchange);
            frames.by_exchange.push(views.iter().map(|view| to_json(view).into()).collect());
        }
        for json in &frames.by_exchange[index] {
            write(json);
        }
    }
}
