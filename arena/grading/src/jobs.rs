//! Works through a list on several threads.

use std::sync::mpsc;

use parking_lot::Mutex;
use tokio::task::block_in_place;
use tokio_util::sync::CancellationToken;
use turnwire_referee::ArenaError;

/// Does `work` for each item, `jobs` at a time, and passes each result to `on_done` on the calling
/// thread. The token that `work` gets is cancelled once anything fails.
pub(crate) fn for_each<Item: Send, Done: Send>(
    items: Vec<Item>,
    jobs: usize,
    stop: &CancellationToken,
    work: impl Fn(Item, &CancellationToken) -> Result<Done, ArenaError> + Sync,
    mut on_done: impl FnMut(Done) -> Result<(), ArenaError>,
) -> Result<(), ArenaError> {
    let queue = Mutex::new(items.into_iter());
    let next_item = || queue.lock().next();
    let cancel = stop.child_token();
    let run_job = |sender: mpsc::SyncSender<_>| {
        while let Some(item) = next_item()
            && sender.send(work(item, &cancel)).is_ok()
        {}
    };

    block_in_place(|| {
        std::thread::scope(|scope| {
            let (sender, receiver) = mpsc::sync_channel(jobs);
            for sender in vec![sender; jobs] {
                scope.spawn(|| run_job(sender));
            }
            // The scope waits for the jobs, so they must stop however we leave it.
            let _cancel_on_return = cancel.clone().drop_guard();
            receiver.into_iter().try_for_each(|done| on_done(done?))
        })
    })
}
