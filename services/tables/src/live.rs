//! The games that are being played, for the web page to show.
//!
//! A game only appends here, and viewers read at their own pace, so no viewer can delay a game.

use std::sync::Arc;

use parking_lot::Mutex;
use tokio::sync::watch;
use turnwire_referee::{Exchange, GameObserver, RunObserver, SeatRecord, now_ms};

/// Further games are still played, but not shown.
const MAX_RUNNING_GAMES: usize = 128;
/// How many games stay in the list after they end.
const MAX_ENDED_GAMES: usize = 16;
/// How much of one game's messages is shown: three times as much as a long real game has.
const MAX_BYTES_PER_GAME: usize = 2 << 20;

/// The running and recently ended games of one process.
#[derive(Default)]
pub struct LiveGames {
    oldest_first: Mutex<Vec<Arc<LiveGame>>>,
}

/// A game that viewers can follow.
pub struct LiveGame {
    /// Its random id, such as `live-0123456789ab`.
    pub id: String,
    /// Which game it is, such as `parcheesi`.
    pub game: &'static str,
    /// Where it is played, in words.
    pub place: String,
    /// When it began, in milliseconds since 1970.
    pub started_ms: u64,
    progress: watch::Sender<GameProgress>,
}

/// What has happened in a game so far.
#[derive(Clone, Default)]
pub struct GameProgress {
    /// Who plays, once that is known.
    pub seats: Vec<SeatRecord>,
    /// The questions and their answers.
    pub exchanges: Vec<Arc<Exchange>>,
    /// Whether the scores in `seats` are final.
    pub is_scored: bool,
    /// Whether the game has ended, with or without a score.
    pub is_over: bool,
    /// What a viewer should know that the moves do not show.
    pub note: Option<String>,
    /// The game's number in the store, once it is stored.
    pub number: Option<i64>,
    /// The id of the turn, while a person is to move.
    pub turn_id: Option<u64>,
    /// The size of all exchanges so far, including those that were too many to keep.
    exchange_bytes: usize,
}

/// Adds to a live game. Dropping it ends the game.
pub struct LiveGameWriter {
    live_game: Arc<LiveGame>,
}

/// Adds each game of a run to the live games.
pub struct LiveRun {
    /// Where the games are added.
    pub games: Arc<LiveGames>,
    /// Where they are played, in words.
    pub place: String,
}

impl LiveGames {
    /// Begins to show a game. Returns `None` if too many are running.
    pub fn open(&self, game: &'static str, place: &str) -> Option<LiveGameWriter> {
        let mut games = self.oldest_first.lock();
        let ended = games.iter().filter(|game| game.is_over()).count();
        let running = games.len() - ended;
        remove_oldest_ended(&mut games, ended.saturating_sub(MAX_ENDED_GAMES));
        if running >= MAX_RUNNING_GAMES {
            return None;
        }

        let live_game = Arc::new(LiveGame {
            id: format!("live-{:012x}", rand::random::<u64>() >> 16),
            game,
            place: place.to_owned(),
            started_ms: now_ms(),
            progress: watch::Sender::default(),
        });
        games.push(Arc::clone(&live_game));
        Some(LiveGameWriter { live_game })
    }

    /// All the games, the oldest first.
    pub fn games(&self) -> Vec<Arc<LiveGame>> {
        self.oldest_first.lock().clone()
    }
}

fn remove_oldest_ended(games: &mut Vec<Arc<LiveGame>>, count: usize) {
    for _ in 0..count {
        if let Some(oldest) = games.iter().position(|game| game.is_over()) {
            games.remove(oldest);
        }
    }
}

impl LiveGame {
    /// The progress so far. The game cannot go on while the result is held, so drop it soon.
    pub fn progress(&self) -> watch::Ref<'_, GameProgress> {
        self.progress.borrow()
    }

    /// A receiver that is told of each change in the progress.
    pub fn subscribe(&self) -> watch::Receiver<GameProgress> {
        self.progress.subscribe()
    }

    pub(crate) fn set_turn_id(&self, turn_id: Option<u64>) {
        self.progress.send_modify(|progress| progress.turn_id = turn_id);
    }

    fn is_over(&self) -> bool {
        self.progress().is_over
    }
}

impl GameProgress {
    /// The progress of a game that ended after these exchanges.
    pub fn ended_after(exchanges: Vec<Exchange>) -> Self {
        let exchanges = exchanges.into_iter().map(Arc::new).collect();
        Self { exchanges, is_over: true, ..Self::default() }
    }

    fn add_exchange(&mut self, exchange: Exchange) {
        let text_bytes = exchange.sent.len() + exchange.received.len();
        self.exchange_bytes += size_of::<Exchange>() + text_bytes;
        if self.exchange_bytes <= MAX_BYTES_PER_GAME {
            self.exchanges.push(Arc::new(exchange));
        } else {
            self.note = Some("The game is too long to follow any further.".to_owned());
        }
    }
}

impl LiveGameWriter {
    /// The game that this writes to.
    pub fn live_game(&self) -> &Arc<LiveGame> {
        &self.live_game
    }

    /// Says who plays.
    pub fn set_seats(&self, seats: Vec<SeatRecord>) {
        self.update(|progress| progress.seats = seats);
    }

    /// Adds a question and its answer, unless the game has grown too long to show.
    pub fn add_exchange(&self, exchange: Exchange) {
        self.update(|progress| progress.add_exchange(exchange));
    }

    /// Tells the viewers something that the moves do not show, in place of any earlier note.
    pub fn set_note(&self, note: String) {
        self.update(|progress| progress.note = Some(note));
    }

    /// Says under which number the game was stored.
    pub(crate) fn set_number(&self, number: i64) {
        self.update(|progress| progress.number = Some(number));
    }

    fn update(&self, change: impl FnOnce(&mut GameProgress)) {
        self.live_game.progress.send_modify(change);
    }
}

impl GameObserver for LiveGameWriter {
    fn seats_changed(&self, seats: &[SeatRecord]) {
        self.set_seats(seats.to_vec());
    }

    fn exchanged(&self, exchange: &Exchange) {
        self.add_exchange(exchange.clone());
    }

    fn scored(&self, seats: &[SeatRecord]) {
        self.update(|progress| {
            progress.seats = seats.to_vec();
            progress.is_scored = true;
        });
    }
}

impl Drop for LiveGameWriter {
    fn drop(&mut self) {
        self.update(|progress| {
            progress.is_over = true;
            progress.turn_id = None;
        });
    }
}

impl RunObserver for LiveRun {
    fn game_begins(&self, game: &'static str) -> Option<Box<dyn GameObserver>> {
        let writer = self.games.open(game, &self.place)?;
        Some(Box::new(writer))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_list_is_limited_and_only_ended_games_leave_it() {
        let live_games = LiveGames::default();
        let mut writers: Vec<_> = std::iter::from_fn(|| live_games.open("game", "")).collect();
        assert_eq!(writers.len(), MAX_RUNNING_GAMES);

        // End all games but the oldest, and begin another.
        writers.truncate(1);
        let _newest = live_games.open("game", "").unwrap();

        let games = live_games.games();
        assert_eq!(games.len(), MAX_ENDED_GAMES + 2);
        assert_eq!(games[0].id, writers[0].live_game().id);
    }
}
