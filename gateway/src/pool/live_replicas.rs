//! Counts the replicas of a pool that are up.

use parking_lot::Mutex;
use prometheus_client::metrics::gauge::Gauge;
use tokio::sync::Notify;
use tokio::sync::futures::Notified;
use tokio::time::Instant;
use tokio_util::sync::CancellationToken;

/// How many replicas are up, and since when none has been.
pub(super) struct LiveReplicas {
    state: Mutex<State>,
    came_up: Notify,
    /// Is cancelled when the first replica comes up.
    pub first_up: CancellationToken,
    /// Shows the count in the metrics.
    gauge: Gauge,
}

struct State {
    count: usize,
    changed_at: Instant,
}

impl LiveReplicas {
    pub fn new(gauge: Gauge) -> Self {
        let state = State { count: 0, changed_at: Instant::now() };
        let first_up = CancellationToken::new();
        Self { state: Mutex::new(state), came_up: Notify::new(), first_up, gauge }
    }

    /// Records that one replica has come up or gone down.
    pub fn record_change(&self, is_up: bool) {
        let mut state = self.state.lock();
        if is_up {
            state.count += 1;
        } else {
            state.count -= 1;
        }
        state.changed_at = Instant::now();
        self.gauge.set(state.count as i64);

        if is_up {
            self.first_up.cancel();
            self.came_up.notify_waiters();
        }
    }

    pub fn is_any_up(&self) -> bool {
        self.state.lock().count > 0
    }

    /// When the last replica went down, if none is up.
    pub fn down_since(&self) -> Option<Instant> {
        let state = self.state.lock();
        if state.count == 0 { Some(state.changed_at) } else { None }
    }

    /// Waits for the next replica to come up.
    pub fn wait_for_one_more(&self) -> Notified<'_> {
        self.came_up.notified()
    }
}
