use std::ops::ControlFlow;
use std::sync::mpsc;

use parking_lot::Mutex;
use tokio::runtime::Handle;
use tokio::task::block_in_place;
use turnwire_core::Wire;
use turnwire_proto::Rpc;
use turnwire_referee::{
    ArenaError, Entrant, GameRecord, RunContext, RunObserver, ScheduledGame, play,
};

/// Plays `fixtures`, `jobs` at a time, and hands each result to `finished` with the fixture's place
/// in line. Each job has a thread of its own, on which engines think.
pub(crate) fn play_all<G: Wire + Rpc>(
    entrants: &[Entrant<G>],
    fixtures: impl Iterator<Item = ScheduledGame> + Send,
    jobs: usize,
    context: &RunContext,
    observer: Option<&dyn RunObserver>,
    mut finished: impl FnMut(usize, ScheduledGame, GameRecord) -> Result<ControlFlow<()>, ArenaError>,
) -> Result<(), ArenaError> {
    let runtime = Handle::current();
    let queue = Mutex::new(fixtures.enumerate());
    let halt = context.stop.child_token();
    let (report, results) = mpsc::sync_channel(64);
    let work = |report: mpsc::SyncSender<_>| {
        let next = || queue.lock().next();
        while let Some((number, fixture)) = next() {
            let game_observer = observer.and_then(|observer| observer.game_begins(G::NAME));
            let game = play(entrants, &fixture, context, game_observer.as_deref());
            let Some(result) = runtime.block_on(halt.run_until_cancelled(game)) else { break };
            _ = report.send((number, fixture, result));
        }
    };
    block_in_place(|| {
        std::thread::scope(|scope| {
            for report in vec![report; jobs.max(1)] {
                scope.spawn(|| work(report));
            }
            let _halt_on_return = halt.clone().drop_guard();
            for (number, fixture, result) in results {
                if finished(number, fixture, result?)?.is_break() {
                    return Ok(());
                }
            }
            if context.stop.is_cancelled() { Err(ArenaError::Interrupted) } else { Ok(()) }
        })
    })
}
