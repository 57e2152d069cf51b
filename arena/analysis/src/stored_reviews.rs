//! Finds which of a player's stored games are reviewed already, and keeps new reviews.

use std::sync::Arc;

use turnwire_referee::ArenaError;
use turnwire_store::{ReviewKey, Store};

use crate::report::ReportBuilder;
use crate::review::{GameReview, SeatReview};
use crate::reviewer::AnyReviewer;

/// The store is read this many reviews at a time, so that a game that is to be stored waits little.
const REVIEWS_PER_READ: usize = 256;

/// A stored game that has yet to be reviewed.
#[derive(Clone)]
pub struct PendingGame {
    key: ReviewKey,
    reviewer: Arc<dyn AnyReviewer>,
}

/// The review of all the stored games of one player.
pub struct PlayerReview {
    /// Has the games that are done.
    pub report: ReportBuilder,
    /// The games that are left, the oldest first.
    pub pending: Vec<PendingGame>,
    /// How many games there are in all.
    pub game_count: usize,
}

impl PlayerReview {
    /// Reads what the store has kept. A kind of game that has no reviewer is left out.
    pub fn begin(
        store: &mut Store,
        player: &str,
        reviewer_of: impl Fn(&str) -> Option<Arc<dyn AnyReviewer>>,
    ) -> Result<Self, ArenaError> {
        let mut games = Vec::new();
        for (game, game_name) in store.games_of(player)? {
            let Some(reviewer) = reviewer_of(&game_name) else { continue };
            let method = reviewer.method().to_owned();
            games.push(PendingGame {
                key: ReviewKey { game, player: player.to_owned(), method },
                reviewer,
            });
        }

        let mut review =
            Self { report: ReportBuilder::default(), pending: Vec::new(), game_count: games.len() };
        let mut unread = games.into_iter();
        while unread.len() > 0 {
            let batch: Vec<PendingGame> = unread.by_ref().take(REVIEWS_PER_READ).collect();
            let keys: Vec<&ReviewKey> = batch.iter().map(|game| &game.key).collect();
            let texts = store.reviews(&keys)?;
            for (game, text) in batch.into_iter().zip(texts) {
                match text.and_then(|text| serde_json::from_str(&text).ok()) {
                    Some(seats) => review.add(&game, seats),
                    None => review.pending.push(game),
                }
            }
        }
        Ok(review)
    }

    /// Counts a game that is done.
    pub fn add(&mut self, game: &PendingGame, seats: Vec<SeatReview>) {
        for seat in seats {
            self.report.add(game.key.game, seat);
        }
    }
}

impl PendingGame {
    /// Reads the game, and begins a review of each seat that the player had in it.
    pub fn begin(&self, store: &mut Store) -> Result<Vec<Box<dyn GameReview>>, ArenaError> {
        let Some(stored) = store.game(self.key.game)? else { return Ok(Vec::new()) };
        let record = stored.record;
        let own_seats = record.seats.iter().filter(|seat| seat.player == self.key.player);
        Ok(own_seats.map(|seat| self.reviewer.begin(&record.exchanges, seat)).collect())
    }

    /// Its finished reviews, as [`Store::keep_reviews`] takes them.
    pub fn to_row(&self, seats: &[SeatReview]) -> (ReviewKey, String) {
        (self.key.clone(), serde_json::to_string(seats).expect("a review has a form in JSON"))
    }
}
