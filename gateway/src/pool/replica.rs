//! One replica of a strategy: its health, its load, and the calls to it.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize};
use std::time::Duration;

use parking_lot::Mutex;
use tokio::sync::watch;
use tokio::time::{Instant, sleep, timeout, timeout_at};
use tracing::{info, warn};
use turnwire_core::{Answer, Call, Fault, Game, Question};
use turnwire_wire::Address;

use super::advice::missing_strategy_advice;
use super::client::{Connector, ReplicaClient};
use super::live_replicas::LiveReplicas;

pub(super) const PING_INTERVAL: Duration = Duration::from_millis(250);
const PING_TIMEOUT: Duration = Duration::from_millis(750);
/// For this long, a replica that failed or was slow is asked only if there is no other.
const PENALTY_TIME: Duration = Duration::from_secs(5);

/// One address of a strategy.
///
/// It is *up* once it answers a ping. It is *down* when a ping fails, or a call cannot reach it.
pub(crate) struct Replica<G: Game> {
    pub address: Address,
    client: Mutex<Arc<dyn ReplicaClient<G>>>,
    connector: Connector<G>,
    live_replicas: Arc<LiveReplicas>,
    is_up: watch::Sender<bool>,
    was_ever_up: AtomicBool,
    calls_in_progress: AtomicUsize,
    penalised_until: Mutex<Instant>,
    /// The number of the pool's latest pick that chose this replica, or 0 if none has.
    last_pick: AtomicU64,
}

/// The replica with the lowest rank is asked first. The fields are compared in this order.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Rank {
    is_penalised: bool,
    calls_in_progress: usize,
    /// Makes replicas that are otherwise equal take turns.
    last_pick: u64,
}

/// A finished call to one replica.
pub(crate) struct Attempt<G: Game> {
    pub replica: Arc<Replica<G>>,
    /// A legal answer, or why there is none.
    pub result: Result<Answer<G>, Fault>,
}

/// Counts a call as in progress until it is dropped, so that a cancelled call stops counting too.
struct CallGuard<G: Game> {
    replica: Arc<Replica<G>>,
}

impl<G: Game> CallGuard<G> {
    fn new(replica: Arc<Replica<G>>) -> Self {
        replica.calls_in_progress.fetch_add(1, Relaxed);
        Self { replica }
    }
}

impl<G: Game> Drop for CallGuard<G> {
    fn drop(&mut self) {
        self.replica.calls_in_progress.fetch_sub(1, Relaxed);
    }
}

impl<G: Game> Replica<G> {
    /// A replica that counts as down until its first ping.
    pub(super) fn new(
        address: Address,
        connector: Connector<G>,
        live_replicas: Arc<LiveReplicas>,
    ) -> Self {
        Self {
            client: Mutex::new(connector(&address)),
            address,
            connector,
            live_replicas,
            is_up: watch::Sender::new(false),
            was_ever_up: AtomicBool::new(false),
            calls_in_progress: AtomicUsize::new(0),
            penalised_until: Mutex::new(Instant::now()),
            last_pick: AtomicU64::new(0),
        }
    }

    pub(super) fn is_up(&self) -> bool {
        *self.is_up.borrow()
    }

    pub(super) fn was_ever_up(&self) -> bool {
        self.was_ever_up.load(Relaxed)
    }

    /// Marks this replica as up or down.
    pub(super) fn set_up(&self, is_up: bool) {
        if is_up {
            self.was_ever_up.store(true, Relaxed);
        }
        // The closure runs under the channel's lock, so each change is counted exactly once.
        self.is_up.send_if_modified(|current| {
            let has_changed = *current != is_up;
            if has_changed {
                *current = is_up;
                self.live_replicas.record_change(is_up);
            }
            has_changed
        });
    }

    pub(super) fn rank(&self, now: Instant) -> Rank {
        Rank {
            is_penalised: *self.penalised_until.lock() > now,
            calls_in_progress: self.calls_in_progress.load(Relaxed),
            last_pick: self.last_pick.load(Relaxed),
        }
    }

    pub(super) fn record_pick(&self, pick_number: u64) {
        self.last_pick.store(pick_number, Relaxed);
    }

    fn penalise(&self) {
        *self.penalised_until.lock() = Instant::now() + PENALTY_TIME;
    }

    fn client(&self) -> Arc<dyn ReplicaClient<G>> {
        Arc::clone(&self.client.lock())
    }

    /// Asks this replica, and takes only a legal answer.
    pub fn attempt(self: Arc<Self>, call: Call<G>) -> impl Future<Output = Attempt<G>> {
        // The call counts at once, before the future is polled, so that the next pick sees it.
        let guard = CallGuard::new(Arc::clone(&self));
        async move {
            let client = self.client();
            let question = call.question.clone();
            let result = client.ask(call).await.and_then(|answer| check_legal(&question, answer));
            drop(guard);

            if let Err(fault) = &result {
                self.penalise();
                if fault.is_unavailable() {
                    self.set_up(false);
                }
            }
            Attempt { replica: self, result }
        }
    }

    /// Waits until this replica goes down, or until `overdue_at`. An overdue replica is penalised.
    pub async fn wait_until_down_or_overdue(&self, overdue_at: Option<Instant>) {
        let mut is_up = self.is_up.subscribe();
        let goes_down = async { _ = is_up.wait_for(|is_up| !is_up).await };
        match overdue_at {
            Some(overdue_at) => {
                let is_overdue = timeout_at(overdue_at, goes_down).await.is_err();
                if is_overdue {
                    self.penalise();
                }
            }
            None => goes_down.await,
        }
    }

    /// Pings this replica for ever, and marks it as up or down each time.
    pub(super) async fn keep_pinging(self: Arc<Self>) {
        let mut logged_as_up = None;
        loop {
            let result = self.ping().await;
            let is_up = result.is_ok();
            self.set_up(is_up);

            if logged_as_up != Some(is_up) {
                self.log_health(&result);
                logged_as_up = Some(is_up);
            }
            if !is_up {
                // The connection may lead to a host that is gone, and would take minutes to fail.
                *self.client.lock() = (self.connector)(&self.address);
            }
            sleep(PING_INTERVAL).await;
        }
    }

    async fn ping(&self) -> Result<(), Fault> {
        let client = self.client();
        timeout(PING_TIMEOUT, client.ping()).await.unwrap_or(Err(Fault::Late(PING_TIMEOUT)))
    }

    fn log_health(&self, ping_result: &Result<(), Fault>) {
        let replica = &self.address;
        match ping_result {
            Ok(()) => info!(game = G::NAME, %replica, "a replica is up"),
            Err(fault) if self.live_replicas.is_any_up() => {
                warn!(game = G::NAME, %replica, %fault, "a replica is down");
            }
            Err(fault) => {
                let advice = missing_strategy_advice(G::NAME);
                warn!(game = G::NAME, %replica, %fault, "no replica is up; {advice}");
            }
        }
    }
}

/// Returns `answer` if it is a legal answer to `question`.
fn check_legal<G: Game>(question: &Question<G>, answer: Answer<G>) -> Result<Answer<G>, Fault> {
    match question.judge(&answer) {
        Ok(_) => Ok(answer),
        Err(illegal) => Err(Fault::Illegal(illegal.0)),
    }
}
