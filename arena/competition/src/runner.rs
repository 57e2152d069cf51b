//! Plays many games side by side, with one thread for each job.

use std::ops::ControlFlow;
use std::sync::mpsc::{self, Receiver, SyncSender};

use parking_lot::Mutex;
use tokio::runtime::Handle;
use tokio::task::block_in_place;
use tokio_util::sync::CancellationToken;
use turnwire_core::Wire;
use turnwire_proto::Rpc;
use turnwire_referee::{
    ArenaError, Entrant, GameRecord, LuckOfRoll, RunContext, RunObserver, ScheduledGame,
    play_measuring_luck,
};

/// How many finished games may wait for the caller before the jobs pause.
const MAX_WAITING_RESULTS: usize = 64;

/// A game that has been played to its end.
pub(crate) struct FinishedGame {
    /// Its place among the games that the runner was given, from 0.
    pub index: usize,
    pub scheduled: ScheduledGame,
    pub record: GameRecord,
}

/// A game's record, or our own failure to play it.
type GameResult = Result<GameRecord, ArenaError>;

/// Plays one game on the calling thread. It returns `None` if the token is cancelled first.
type PlayGame<'a> =
    dyn Fn(&ScheduledGame, &CancellationToken) -> Option<GameResult> + Send + Sync + 'a;

/// Plays games among some entrants. It hides their game's type, so that the code that uses it is
/// compiled only once.
pub(crate) struct Runner<'a> {
    play_game: Box<PlayGame<'a>>,
    stop: &'a CancellationToken,
}

impl<'a> Runner<'a> {
    pub fn new<G: Wire + Rpc>(
        entrants: &'a [Entrant<G>],
        context: &'a RunContext,
        observer: Option<&'a dyn RunObserver>,
        luck_of_roll: Option<LuckOfRoll<G>>,
    ) -> Self {
        let runtime = Handle::current();
        let play_game = move |scheduled: &ScheduledGame, cancel: &CancellationToken| {
            let game_observer = observer.and_then(|observer| observer.game_begins(G::NAME));
            let game_observer = game_observer.as_deref();
            let game =
                play_measuring_luck(entrants, scheduled, context, game_observer, luck_of_roll);
            runtime.block_on(cancel.run_until_cancelled(game))
        };
        Self { play_game: Box::new(play_game), stop: &context.stop }
    }

    /// Plays `games`, `jobs` at a time, and passes each to `on_finished` as it ends. If that breaks
    /// or fails, the games in progress are abandoned. Engines think on their job's thread.
    pub fn play_all(
        &self,
        games: impl Iterator<Item = ScheduledGame> + Send,
        jobs: usize,
        on_finished: impl FnMut(FinishedGame) -> Result<ControlFlow<()>, ArenaError>,
    ) -> Result<(), ArenaError> {
        let queue = Mutex::new(games.enumerate());
        let next_game = || queue.lock().next();
        let cancel = self.stop.child_token();
        let (sender, receiver) = mpsc::sync_channel(MAX_WAITING_RESULTS);

        block_in_place(|| {
            std::thread::scope(|scope| {
                // The jobs own every sender, so the channel closes when the last job ends.
                for sender in vec![sender; jobs.max(1)] {
                    scope.spawn(|| self.run_job(&next_game, &cancel, sender));
                }
                // The scope waits for the jobs, so they must stop however we leave it.
                let _cancel_on_return = cancel.clone().drop_guard();
                self.receive_results(receiver, on_finished)
            })
        })
    }

    /// Plays one game after another, until none is left or the token is cancelled.
    fn run_job(
        &self,
        next_game: &dyn Fn() -> Option<(usize, ScheduledGame)>,
        cancel: &CancellationToken,
        results: SyncSender<Result<FinishedGame, ArenaError>>,
    ) {
        while let Some((index, scheduled)) = next_game() {
            let Some(result) = (self.play_game)(&scheduled, cancel) else { break };
            // Sending fails only when the caller wants no more results.
            _ = results.send(result.map(|record| FinishedGame { index, scheduled, record }));
        }
    }

    fn receive_results(
        &self,
        results: Receiver<Result<FinishedGame, ArenaError>>,
        mut on_finished: impl FnMut(FinishedGame) -> Result<ControlFlow<()>, ArenaError>,
    ) -> Result<(), ArenaError> {
        for result in results {
            if on_finished(result?)?.is_break() {
                return Ok(());
            }
        }
        if self.stop.is_cancelled() { Err(ArenaError::Interrupted) } else { Ok(()) }
    }
}
