//! The games that are being played, for the web page. A game only ever appends here, and viewers
//! read at their own pace.

use std::sync::Arc;

use parking_lot::Mutex;
use tokio::sync::watch;
use turnwire_referee::{Exchange, GameObserver, RunObserver, SeatRecord, now_ms};

/// Further games are played all the same, unseen.
const MOST_RUNNING: usize = 128;
/// How many games stay here once they are over.
const MOST_ENDED: usize = 16;
/// The bytes of one game's messages that are shown: three times those of a long real one.
const LONGEST: usize = 2 << 20;

/// The games of one process, the oldest first.
#[derive(Default)]
pub struct LiveGames(Mutex<Vec<Arc<LiveGame>>>);

/// One of them.
pub struct LiveGame {
    pub id: String,
    pub game: &'static str,
    /// Where it is played, in words.
    pub place: String,
    pub started_ms: u64,
    pub progress: watch::Sender<Progress>,
}

#[derive(Clone, Default)]
pub struct Progress {
    /// Who plays, once that is known. The scores count only if `is_scored`.
    pub seats: Vec<SeatRecord>,
    pub exchanges: Vec<Arc<Exchange>>,
    pub is_scored: bool,
    pub is_over: bool,
    /// What a viewer should know that the moves do not show.
    pub note: Option<String>,
    /// Its number in the store.
    pub number: Option<i64>,
    /// While a person is to move, a number that no earlier turn had.
    pub turn: Option<u64>,
    pub bytes: usize,
}

/// The right to add to a game. Dropping it ends the game.
pub struct LiveGameWriter(pub Arc<LiveGame>);

impl LiveGames {
    /// Begins to show a game, if there is room.
    pub fn open(&self, game: &'static str, place: &str) -> Option<LiveGameWriter> {
        let mut games = self.0.lock();
        let ended = games.iter().filter(|game| game.is_over()).count();
        let is_full = games.len() - ended >= MOST_RUNNING;
        let surplus = ended.saturating_sub(MOST_ENDED);
        games.extract_if(.., |game| game.is_over()).take(surplus).for_each(drop);
        if is_full {
            return None;
        }
        let id = format!("live-{:012x}", rand::random::<u64>() >> 16);
        let (place, progress) = (place.to_owned(), watch::Sender::default());
        let live_game = Arc::new(LiveGame { id, game, place, started_ms: now_ms(), progress });
        games.push(Arc::clone(&live_game));
        Some(LiveGameWriter(live_game))
    }

    pub fn games(&self) -> Vec<Arc<LiveGame>> {
        self.0.lock().clone()
    }
}

impl LiveGame {
    fn is_over(&self) -> bool {
        self.progress.borrow().is_over
    }

    pub fn update(&self, change: impl FnOnce(&mut Progress)) {
        self.progress.send_modify(change);
    }

    pub fn add(&self, exchange: Exchange) {
        self.update(|progress| {
            progress.bytes += size_of::<Exchange>() + exchange.sent.len() + exchange.received.len();
            if progress.bytes <= LONGEST {
                progress.exchanges.push(Arc::new(exchange));
            } else {
                progress.note = Some("The game is too long to follow any further.".to_owned());
            }
        });
    }
}

impl GameObserver for LiveGameWriter {
    fn seats_changed(&self, seats: &[SeatRecord]) {
        self.0.update(|progress| progress.seats = seats.to_vec());
    }

    fn exchanged(&self, exchange: &Exchange) {
        self.0.add(exchange.clone());
    }

    fn scored(&self, seats: &[SeatRecord]) {
        self.0.update(|progress| {
            progress.seats = seats.to_vec();
            progress.is_scored = true;
        });
    }
}

/// Adds each game of a run to the live games.
pub struct LiveRun {
    /// Where the games are added.
    pub games: Arc<LiveGames>,
    /// Where they are played, in words.
    pub place: String,
}

impl RunObserver for LiveRun {
    fn game_begins(&self, game: &'static str) -> Option<Box<dyn GameObserver>> {
        Some(Box::new(self.games.open(game, &self.place)?))
    }
}

impl Drop for LiveGameWriter {
    fn drop(&mut self) {
        self.0.update(|progress| (progress.is_over, progress.turn) = (true, None));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_so_many_games_are_kept_and_the_ended_go_first() {
        let live = LiveGames::default();
        let mut running: Vec<_> = std::iter::from_fn(|| live.open("game", "")).collect();
        assert_eq!(running.len(), MOST_RUNNING);
        running.truncate(1);
        let _newest = live.open("game", "").unwrap();
        let games = live.games();
        assert_eq!((games.len(), &games[0].id), (MOST_ENDED + 2, &running[0].0.id));
    }
}
