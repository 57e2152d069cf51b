//! One replica of a strategy: its health, its load, and the calls to it.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize};
use std::time::Duration;

use parking_lot::Mutex;
use tokio::sync::watch;
use tokio::time::{Instant, sleep, timeout_at};
use tracing::{info, warn};
use turnwire_core::{Answer, Call, Fault, Game, Question};
use turnwire_wire::Address;

use super::advice::missing_strategy_advice;
use super::client::{Connector, ReplicaClient, ReplicaReply};
use super::live_replicas::LiveReplicas;

pub(super) const PING_INTERVAL: Duration = Duration::from_millis(250);
const PING_TIMEOUT: Duration = Duration::from_millis(750);
/// For this long, a replica that failed or was slow is asked only if there is no other.
const PENALTY_TIME: Duration = Duration::from_secs(5);

/// One address of a strategy.
///
/// It is *up* once it answers a ping. It is *down* when a ping fails, or a call cannot reach it. A
/// replica with one thread answers no ping while it thinks, so that time does not count against it.
pub(crate) struct Replica<G: Game> {
    pub address: Address,
    client: Mutex<Arc<dyn ReplicaClient<G>>>,
    connector: Connector<G>,
    live_replicas: Arc<LiveReplicas>,
    health: watch::Sender<Health>,
    activity: Mutex<Activity>,
    was_ever_up: AtomicBool,
    calls_in_progress: AtomicUsize,
    penalised_until: Mutex<Instant>,
    /// The number of the pool's latest pick that chose this replica, or 0 if none has.
    last_pick: AtomicU64,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Health {
    Up,
    Down,
    /// It has left the pool. A ping that is still on its way must not bring it back.
    Removed,
}

/// What decides for how long a replica may leave a ping unanswered.
struct Activity {
    /// When it last answered a ping or a call.
    last_heard: Instant,
    /// The longest time to think that it was given since it was last seen to be idle.
    think_time: Duration,
    /// Whether a ping has waited past its timeout, with the replica perhaps only thinking.
    is_ping_overdue: bool,
}

/// The replica with the lowest rank is asked first. The fields are compared in this order.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Rank {
    is_penalised: bool,
    is_ping_overdue: bool,
    calls_in_progress: usize,
    /// Makes replicas that are otherwise equal take turns.
    last_pick: u64,
}

/// A finished call to one replica.
pub(crate) struct Attempt<G: Game> {
    pub replica: Arc<Replica<G>>,
    /// A legal answer, or why there is none.
    pub result: ReplicaReply<G>,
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
            health: watch::Sender::new(Health::Down),
            activity: Mutex::new(Activity {
                last_heard: Instant::now(),
                think_time: Duration::ZERO,
                is_ping_overdue: false,
            }),
            was_ever_up: AtomicBool::new(false),
            calls_in_progress: AtomicUsize::new(0),
            penalised_until: Mutex::new(Instant::now()),
            last_pick: AtomicU64::new(0),
        }
    }

    pub(super) fn is_up(&self) -> bool {
        *self.health.borrow() == Health::Up
    }

    pub(super) fn was_ever_up(&self) -> bool {
        self.was_ever_up.load(Relaxed)
    }

    /// Marks this replica as down for good.
    pub(super) fn remove(&self) {
        self.set_health(Health::Removed);
    }

    fn set_health(&self, new: Health) {
        if new == Health::Up {
            self.was_ever_up.store(true, Relaxed);
        }
        // The closure runs under the channel's lock, so each change is counted exactly once.
        self.health.send_if_modified(|current| {
            if *current == new || *current == Health::Removed {
                return false;
            }
            if *current == Health::Up || new == Health::Up {
                self.live_replicas.record_change(new == Health::Up);
            }
            *current = new;
            true
        });
    }

    pub(super) fn rank(&self, now: Instant) -> Rank {
        Rank {
            is_penalised: *self.penalised_until.lock() > now,
            is_ping_overdue: self.activity.lock().is_ping_overdue,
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
        if matches!(call.question, Question::Choose(_)) {
            let mut activity = self.activity.lock();
            activity.think_time = activity.think_time.max(call.budget.time);
        }

        async move {
            let client = self.client();
            let question = call.question.clone();
            let result = client
                .ask(call)
                .await
                .and_then(|(answer, comment)| Ok((check_legal(&question, answer)?, comment)));
            drop(guard);

            if result.is_err() {
                self.penalise();
            }
            match &result {
                Err(fault) if fault.is_unavailable() => self.set_health(Health::Down),
                Err(Fault::Late(_)) => {}
                _ => self.activity.lock().last_heard = Instant::now(),
            }
            Attempt { replica: self, result }
        }
    }

    /// Waits until this replica goes down, or until `overdue_at`. An overdue replica is penalised.
    pub async fn wait_until_down_or_overdue(&self, overdue_at: Option<Instant>) {
        let mut health = self.health.subscribe();
        let goes_down = async { _ = health.wait_for(|&health| health != Health::Up).await };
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
            self.set_health(if is_up { Health::Up } else { Health::Down });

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
        let began = Instant::now();
        let mut ping = client.ping();
        let mut give_up_at = began + PING_TIMEOUT;
        let result = loop {
            if let Ok(result) = timeout_at(give_up_at, &mut ping).await {
                break result;
            }
            let mut activity = self.activity.lock();
            give_up_at = activity.may_be_silent_until();
            if give_up_at <= Instant::now() {
                break Err(Fault::Late(began.elapsed()));
            }
            activity.is_ping_overdue = true;
        };

        let mut activity = self.activity.lock();
        activity.is_ping_overdue = false;
        if result.is_ok() {
            activity.last_heard = Instant::now();
            if self.calls_in_progress.load(Relaxed) == 0 {
                activity.think_time = Duration::ZERO;
            }
        }
        result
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

impl Activity {
    /// A replica may begin to think just before a ping. It then gets the ping's timeout as well.
    fn may_be_silent_until(&self) -> Instant {
        self.last_heard + PING_INTERVAL + self.think_time + PING_TIMEOUT
    }
}

/// Returns `answer` if it is a legal answer to `question`.
fn check_legal<G: Game>(question: &Question<G>, answer: Answer<G>) -> Result<Answer<G>, Fault> {
    match question.judge(&answer) {
        Ok(_) => Ok(answer),
        Err(illegal) => Err(Fault::Illegal(illegal.0)),
    }
}

#[cfg(test)]
mod tests {
    use prometheus_client::metrics::gauge::Gauge;
    use turnwire_parcheesi::Parcheesi;

    use super::super::client::grpc_connector;
    use super::*;

    #[tokio::test]
    async fn a_late_ping_does_not_bring_back_a_removed_replica() {
        let live_replicas = Arc::new(LiveReplicas::new(Gauge::default()));
        let connector =
            grpc_connector::<Parcheesi>(turnwire_proto::GrpcDialler::plain(Address::port(0)));
        let replica = Replica::new(Address::port(0), connector, Arc::clone(&live_replicas));
        replica.set_health(Health::Up);
        assert!(live_replicas.is_any_up());

        replica.remove();
        replica.set_health(Health::Up);

        assert!(!replica.is_up() && !live_replicas.is_any_up());
    }
}
