//! Hands out the cores. Of the requests that wait, the one that is due first is served first.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Instant;

use parking_lot::Mutex;
use tokio::sync::oneshot;

/// A fixed number of cores, and the requests that wait for them.
pub(crate) struct Cores {
    pub count: usize,
    state: Mutex<State>,
}

struct State {
    free: usize,
    queue: BTreeMap<Place, WaitingRequest>,
    /// How many requests have ever waited.
    request_count: u64,
}

/// A place in the queue. The one that is due first sorts first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Place {
    /// When the request's time is over.
    due: Instant,
    /// Tells it from other requests that are due at the same instant.
    number: u64,
}

struct WaitingRequest {
    cores: usize,
    granted: oneshot::Sender<()>,
}

/// Some cores, or a place in the queue for them. Dropping it gives up either.
pub(crate) struct Claim {
    owner: Arc<Cores>,
    cores: usize,
    place: Option<Place>,
}

impl Cores {
    pub fn new(count: usize) -> Self {
        let state = State { free: count, queue: BTreeMap::new(), request_count: 0 };
        Self { count, state: Mutex::new(state) }
    }

    /// Waits for `cores` of them, for a request whose time is over at `due`.
    pub async fn claim(self: &Arc<Self>, cores: usize, due: Instant) -> Claim {
        let claim_with = |place| Claim { owner: Arc::clone(self), cores, place };
        let (claim, is_granted) = {
            let mut state = self.state.lock();
            if state.queue.is_empty() && state.free >= cores {
                state.free -= cores;
                return claim_with(None);
            }

            state.request_count += 1;
            let place = Place { due, number: state.request_count };
            let (granted, is_granted) = oneshot::channel();
            state.queue.insert(place, WaitingRequest { cores, granted });
            state.grant_free_cores();
            (claim_with(Some(place)), is_granted)
        };
        _ = is_granted.await;
        claim
    }

    /// Whether a search that began at `began` has used its share of the time. The time until the
    /// most urgent request is due is divided evenly between this search and those that wait.
    pub fn is_share_used(&self, began: Instant) -> bool {
        let state = self.state.lock();
        let Some((place, most_urgent)) = state.queue.first_key_value() else { return false };

        // The waiting requests run in rounds, with as many in each as there are cores for.
        let rounds = 1 + (state.queue.len() * most_urgent.cores).div_ceil(self.count);
        let share = place.due.saturating_duration_since(began) / rounds as u32;
        began.elapsed() >= share
    }
}

impl State {
    fn grant_free_cores(&mut self) {
        while let Some(first) = self.queue.first_entry()
            && first.get().cores <= self.free
        {
            let request = first.remove();
            self.free -= request.cores;
            _ = request.granted.send(());
        }
    }
}

impl Drop for Claim {
    fn drop(&mut self) {
        let mut state = self.owner.state.lock();
        let was_waiting = self.place.is_some_and(|place| state.queue.remove(&place).is_some());
        if !was_waiting {
            state.free += self.cores;
        }
        state.grant_free_cores();
    }
}
