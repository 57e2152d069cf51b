//! Reports one connection's games to the metrics and to `Watch`.

use std::fmt::Display;
use std::marker::PhantomData;
use std::time::Duration;

use turnwire_core::{GameId, Wire};
use turnwire_wire::{ConversationError, ConversationObserver};

use crate::watch::WatchedGame;
use crate::{GameMetrics, Watch};

pub(crate) struct GatewayObserver<'a, G> {
    metrics: &'a GameMetrics,
    watch: &'a Watch,
    peer: &'a (dyn Display + Sync),
    seat: usize,
    /// Whether this connection is counted among the open games.
    is_counted: bool,
    /// Whether the answer that is being sent is the last of its game.
    is_last_answer: bool,
    watched_game: Option<Box<WatchedGame>>,
    game: PhantomData<G>,
}

impl<'a, G> GatewayObserver<'a, G> {
    pub fn new(
        metrics: &'a GameMetrics,
        watch: &'a Watch,
        peer: &'a (dyn Display + Sync),
        seat: usize,
    ) -> Self {
        Self {
            metrics,
            watch,
            peer,
            seat,
            is_counted: false,
            is_last_answer: false,
            watched_game: None,
            game: PhantomData,
        }
    }
}

impl<G: Wire> ConversationObserver for GatewayObserver<'_, G> {
    fn game_began(&mut self, game_id: GameId) {
        // The last game must end first, since it holds one of the places for watched games.
        self.watched_game = None;
        self.watched_game = self.watch.follow::<G>(game_id, self.peer, self.seat);
    }

    fn wants_message_text(&self) -> bool {
        self.watched_game.is_some() || self.watch.has_room()
    }

    fn answer_ready(&mut self, is_playing: bool) {
        self.metrics.open_games.inc_by(i64::from(is_playing) - i64::from(self.is_counted));
        self.is_last_answer = self.is_counted && !is_playing;
        self.is_counted = is_playing;
    }

    fn exchanged(&mut self, message: &str, reply: &[u8], took: Duration) {
        if let Some(watched) = &self.watched_game {
            watched.record(message, reply, took);
        }
        if self.is_last_answer {
            self.watched_game = None;
        }
    }

    fn failed(&mut self, error: &ConversationError) {
        if let Some(mut watched) = self.watched_game.take() {
            watched.cause = error.to_string();
        }
    }
}

impl<G> Drop for GatewayObserver<'_, G> {
    fn drop(&mut self) {
        if self.is_counted {
            self.metrics.open_games.dec();
        }
    }
}
