//! Plays many games side by side, with one thread for each job.

use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use tokio::runtime::Handle;
use tokio_util::sync::CancellationToken;
use turnwire_core::Wire;
use turnwire_proto::Rpc;
use turnwire_referee::{
    ArenaError, Entrant, GameRecord, Jobs, LuckOfRoll, RunContext, RunObserver, ScheduledGame,
    play_measuring_luck,
};

/// How many finished games may wait for the caller before the jobs pause.
const MAX_WAITING_RESULTS: usize = 64;
/// After a signal, the waiting games are passed on for this long. On a slow disk, storing them all
/// would take up the time in which the command must print its result and exit.
const FLUSH_TIME: Duration = Duration::from_millis(300);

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
        mut on_finished: impl FnMut(FinishedGame) -> Result<ControlFlow<()>, ArenaError>,
    ) -> Result<(), ArenaError> {
        let play = |(index, scheduled), cancel: &CancellationToken| {
            let result = (self.play_game)(&scheduled, cancel)?;
            Some(result.map(|record| FinishedGame { index, scheduled, record }))
        };
        let mut stopped_at = None;
        let pass_on = |finished| {
            if self.stop.is_cancelled()
                && stopped_at.get_or_insert_with(Instant::now).elapsed() >= FLUSH_TIME
            {
                return Err(ArenaError::Interrupted);
            }
            on_finished(finished)
        };
        let jobs = Jobs { count: jobs, max_waiting_results: MAX_WAITING_RESULTS, stop: self.stop };
        match jobs.run(games.enumerate(), play, pass_on)? {
            ControlFlow::Continue(()) if self.stop.is_cancelled() => Err(ArenaError::Interrupted),
            _ => Ok(()),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn empty_record() -> GameRecord {
        let json = r#"{"game":"", "seed":0, "started_ms":0, "seats":[], "final_board":""}"#;
        serde_json::from_str(json).unwrap()
    }

    #[test]
    fn a_signal_does_not_wait_for_every_finished_game_to_be_stored() {
        let stop = CancellationToken::new();
        let runner = Runner { play_game: Box::new(|_, _| Some(Ok(empty_record()))), stop: &stop };
        let game = ScheduledGame {
            label: String::new(),
            players: Vec::new(),
            seed: 0,
            opening_index: 0,
            engine_seed: 0,
        };

        let mut stored = 0;
        let store_slowly = |_| {
            stop.cancel();
            std::thread::sleep(FLUSH_TIME / 2);
            stored += 1;
            Ok(ControlFlow::Continue(()))
        };
        let result = runner.play_all(std::iter::repeat_n(game, 10), 1, store_slowly);
        assert!(matches!(result, Err(ArenaError::Interrupted)));
        assert!((2..=3).contains(&stored), "{stored} were stored");
    }
}
