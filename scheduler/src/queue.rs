//! The requests that wait for a free slot.

use std::collections::BTreeSet;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Instant;

use parking_lot::Mutex;

/// A waiting request. The one that is due first sorts first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct WaitingRequest {
    /// When its time is over.
    due: Instant,
    /// Tells it from other requests that are due at the same instant.
    number: u64,
}

/// The waiting requests, in the order in which they are due.
pub(crate) struct WaitQueue {
    slots: u32,
    next_number: AtomicU64,
    waiting: Mutex<BTreeSet<WaitingRequest>>,
}

/// A request's place in the queue. Dropping it leaves the queue.
pub(crate) struct QueueEntry<'a> {
    queue: &'a WaitQueue,
    request: WaitingRequest,
}

impl WaitQueue {
    pub fn new(slots: usize) -> Self {
        Self { slots: slots as u32, next_number: AtomicU64::new(0), waiting: Mutex::default() }
    }

    /// Adds a request whose time is over at `due`.
    pub fn join(&self, due: Instant) -> QueueEntry<'_> {
        let request = WaitingRequest { due, number: self.next_number.fetch_add(1, Relaxed) };
        self.waiting.lock().insert(request);
        QueueEntry { queue: self, request }
    }

    /// Whether a search that began at `began` has used its share of the time. The time until the
    /// most urgent request is due is divided evenly between this search and those that wait.
    pub fn is_share_used(&self, began: Instant) -> bool {
        let waiting = self.waiting.lock();
        let Some(most_urgent) = waiting.first() else { return false };

        // The waiting requests run in rounds, with one request in each slot.
        let rounds = 1 + (waiting.len() as u32).div_ceil(self.slots);
        let share = most_urgent.due.saturating_duration_since(began) / rounds;
        began.elapsed() >= share
    }
}

impl Drop for QueueEntry<'_> {
    fn drop(&mut self) {
        self.queue.waiting.lock().remove(&self.request);
    }
}
