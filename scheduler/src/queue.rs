//! The requests that wait for a free slot.

use std::collections::BTreeSet;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Instant;

use parking_lot::Mutex;

/// When a request's time is over, and a number that tells it from others that are due then.
type Key = (Instant, u64);

/// The waiting requests, in the order in which they are due.
pub(crate) struct WaitQueue {
    slots: u32,
    next_number: AtomicU64,
    waiting: Mutex<BTreeSet<Key>>,
}

/// A request's place in the queue. Dropping it leaves the queue.
pub(crate) struct QueueEntry<'a> {
    queue: &'a WaitQueue,
    key: Key,
}

impl WaitQueue {
    pub fn new(slots: usize) -> Self {
        Self { slots: slots as u32, next_number: AtomicU64::new(0), waiting: Mutex::default() }
    }

    pub fn join(&self, due: Instant) -> QueueEntry<'_> {
        let key = (due, self.next_number.fetch_add(1, Relaxed));
        self.waiting.lock().insert(key);
        QueueEntry { queue: self, key }
    }

    /// Whether a search that began at `began` has used its share of the time. The time until the
    /// most urgent request is due is divided evenly between this search and those that wait.
    pub fn is_share_used(&self, began: Instant) -> bool {
        let waiting = self.waiting.lock();
        let Some(&(earliest_due, _)) = waiting.first() else { return false };
        let rounds = 1 + (waiting.len() as u32).div_ceil(self.slots);
        let share = earliest_due.saturating_duration_since(began) / rounds;
        began.elapsed() >= share
    }
}

impl Drop for QueueEntry<'_> {
    fn drop(&mut self) {
        self.queue.waiting.lock().remove(&self.key);
    }
}
