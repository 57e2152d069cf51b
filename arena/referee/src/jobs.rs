//! Works through a list on several threads.

use std::ops::ControlFlow;
use std::sync::mpsc::{self, SyncSender};

use parking_lot::Mutex;
use tokio::task::block_in_place;
use tokio_util::sync::CancellationToken;

use crate::ArenaError;

/// Some threads that share a list of work. Each thread is one job.
pub struct Jobs<'a> {
    /// How many there are.
    pub count: usize,
    /// How many results may wait for the caller before the jobs pause.
    pub max_waiting_results: usize,
    /// Cancels the work.
    pub stop: &'a CancellationToken,
}

impl Jobs<'_> {
    /// Does `work` for each item, and passes each result to `on_done` on the calling thread. It
    /// returns `Break` if `on_done` does.
    ///
    /// The token that `work` gets is cancelled once anything breaks or fails. `work` may then return
    /// `None`, which ends its job.
    pub fn run<Item, Done: Send>(
        &self,
        items: impl Iterator<Item = Item> + Send,
        work: impl Fn(Item, &CancellationToken) -> Option<Result<Done, ArenaError>> + Sync,
        mut on_done: impl FnMut(Done) -> Result<ControlFlow<()>, ArenaError>,
    ) -> Result<ControlFlow<()>, ArenaError> {
        let queue = Mutex::new(items);
        let next_item = || queue.lock().next();
        let cancel = self.stop.child_token();
        let run_job = |results: SyncSender<_>| {
            while let Some(item) = next_item() {
                let Some(result) = work(item, &cancel) else { break };
                // Sending fails only when the caller wants no more results.
                if results.send(result).is_err() {
                    break;
                }
            }
        };

        block_in_place(|| {
            std::thread::scope(|scope| {
                let (sender, receiver) = mpsc::sync_channel(self.max_waiting_results);
                // The jobs own every sender, so the channel closes when the last job ends.
                for sender in vec![sender; self.count.max(1)] {
                    scope.spawn(|| run_job(sender));
                }
                // The scope waits for the jobs, so they must stop however we leave it.
                let _cancel_on_return = cancel.clone().drop_guard();
                for result in receiver {
                    if on_done(result?)?.is_break() {
                        return Ok(ControlFlow::Break(()));
                    }
                }
                Ok(ControlFlow::Continue(()))
            })
        })
    }
}
