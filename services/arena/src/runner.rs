use std::ops::ControlFlow;
use std::sync::mpsc;

use parking_lot::Mutex;
use tokio::runtime::Handle;
use tokio::task::block_in_place;
use turnwire_core::Wire;
use turnwire_proto::Rpc;

use crate::referee::{Fixture, play};
use crate::{ArenaError, Entrant, GameRecord, Venue};

/// Plays `fixtures`, `jobs` at a time, and hands each result to `finished` with the fixture's place
/// in line. Each job has a thread of its own, on which engines think.
pub(crate) fn play_all<G: Wire + Rpc>(
    entrants: &[Entrant<G>],
    fixtures: impl Iterator<Item = Fixture> + Send,
    jobs: usize,
    venue: &Venue,
    mut finished: impl FnMut(usize, Fixture, GameRecord) -> Result<ControlFlow<()>, ArenaError>,
) -> Result<(), ArenaError> {
    let runtime = Handle::current();
    let queue = Mutex::new(fixtures.enumerate());
    let halt = venue.stop.child_token();
    let (report, results) = mpsc::sync_channel(64);
    let work = |report: mpsc::SyncSender<_>| {
        let next = || queue.lock().next();
        while let Some((number, fixture)) = next() {
            let broadcast = venue.broadcast::<G>();
            let game = play(entrants, &fixture, venue, broadcast.as_ref().map(|on| &*on.0));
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
            if venue.stop.is_cancelled() { Err(ArenaError::Interrupted) } else { Ok(()) }
        })
    })
}
