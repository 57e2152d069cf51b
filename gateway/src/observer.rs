//! Reports one connection's games to the metrics and to `Watch`.

use std::fmt::Display;
use std::time::Duration;

use turnwire_core::{GameId, Wire, unframed};
use turnwire_wire::{ConversationError, ConversationObserver};

use crate::watch::WatchedGame;
use crate::{GameMetrics, Watch};

/// The gateway's observer of one conversation.
pub(crate) struct GatewayObserver<'a> {
    metrics: &'a GameMetrics,
    watch: &'a Watch,
    peer: &'a (dyn Display + Sync),
    seat: usize,
    /// Whether this connection is counted among the open games.
    is_counted: bool,
    /// Whether the answer that is being sent is the last of its game.
    is_last_answer: bool,
    /// The running game, if it is watched. The box saves memory, since most games are not.
    watched_game: Option<Box<WatchedGame>>,
}

impl<'a> GatewayObserver<'a> {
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
        }
    }
}

impl<G: Wire> ConversationObserver<G> for GatewayObserver<'_> {
    fn game_began(&mut self, game_id: GameId) {
        // End the previous game first, since it counts towards the limit on watched games.
        self.watched_game = None;
        self.watched_game = self.watch.begin_game::<G>(game_id, self.peer, self.seat);
    }

    fn wants_message_text(&self) -> bool {
        self.watched_game.is_some() || self.watch.can_watch_another_game()
    }

    fn answer_ready(&mut self, is_playing: bool) {
        if is_playing && !self.is_counted {
            self.metrics.open_games.inc();
        }
        self.is_last_answer = self.is_counted && !is_playing;
        if self.is_last_answer {
            self.metrics.open_games.dec();
        }
        self.is_counted = is_playing;
    }

    fn exchanged(&mut self, message: &str, framed_reply: &[u8], took: Duration) {
        if let Some(watched) = &self.watched_game {
            watched.report_exchange(message, unframed::<G>(framed_reply), took);
        }
        if self.is_last_answer {
            self.watched_game = None;
        }
    }

    fn failed(&mut self, error: &ConversationError) {
        if let Some(watched) = self.watched_game.take() {
            watched.end_with_error(error);
        }
    }
}

impl Drop for GatewayObserver<'_> {
    fn drop(&mut self) {
        if self.is_counted {
            self.metrics.open_games.dec();
        }
    }
}
