use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize};
use std::time::Duration;

use parking_lot::Mutex;
use tokio::sync::watch;
use tokio::time::{Instant, sleep, timeout, timeout_at};
use tracing::{info, warn};
use turnwire_core::{Answer, Call, Fault, Game};
use turnwire_wire::Address;

use super::{Connect, Link, LiveReplicas};

pub(super) const PING_EVERY: Duration = Duration::from_millis(250);
const PING_LIMIT: Duration = Duration::from_millis(750);
/// How long a replica that was wrong or slow is asked only if there is no other.
const DISFAVOUR: Duration = Duration::from_secs(5);

/// One address of a strategy. It is *up* from a good ping until a bad one, or a broken call.
pub(crate) struct Replica<G: Game> {
    pub address: Address,
    pub(super) last_pick: AtomicU64,
    link: Mutex<Arc<dyn Link<G>>>,
    connect: Connect<G>,
    census: Arc<LiveReplicas>,
    is_up: watch::Sender<bool>,
    was_ever_up: AtomicBool,
    load: AtomicUsize,
    disfavoured_until: Mutex<Instant>,
}

/// Counts a call for as long as it is in progress.
struct Load<G: Game>(Arc<Replica<G>>);

impl<G: Game> Drop for Load<G> {
    fn drop(&mut self) {
        self.0.load.fetch_sub(1, Relaxed);
    }
}

impl<G: Game> Replica<G> {
    pub(super) fn new(address: Address, connect: Connect<G>, census: Arc<LiveReplicas>) -> Self {
        Self {
            last_pick: AtomicU64::new(0),
            link: Mutex::new(connect(&address)),
            address,
            connect,
            census,
            is_up: watch::Sender::new(false),
            was_ever_up: AtomicBool::new(false),
            load: AtomicUsize::new(0),
            disfavoured_until: Mutex::new(Instant::now()),
        }
    }

    pub(super) fn is_up(&self) -> bool {
        *self.is_up.borrow()
    }

    pub(super) fn was_ever_up(&self) -> bool {
        self.was_ever_up.load(Relaxed)
    }

    /// The lowest is asked first. Equals take turns.
    pub(super) fn rank(&self, now: Instant) -> (bool, usize, u64) {
        (
            *self.disfavoured_until.lock() > now,
            self.load.load(Relaxed),
            self.last_pick.load(Relaxed),
        )
    }

    pub(super) fn set_up(&self, is_up: bool) {
        self.was_ever_up.fetch_or(is_up, Relaxed);
        self.is_up.send_if_modified(|was_up| {
            let changes = std::mem::replace(was_up, is_up) != is_up;
            if changes {
                self.census.record(is_up);
            }
            changes
        });
    }

    fn disfavour(&self) {
        *self.disfavoured_until.lock() = Instant::now() + DISFAVOUR;
    }

    /// Asks this replica, and takes only a legal answer.
    pub fn attempt(
        self: Arc<Self>,
        call: Call<G>,
    ) -> impl Future<Output = (Arc<Self>, Result<Answer<G>, Fault>)> {
        self.load.fetch_add(1, Relaxed);
        let load = Load(Arc::clone(&self));
        async move {
            let (link, question) = (Arc::clone(&self.link.lock()), call.question.clone());
            let result = link.ask(call).await.and_then(|answer| match question.judge(&answer) {
                Ok(_) => Ok(answer),
                Err(illegal) => Err(Fault::Illegal(illegal.0)),
            });
            drop(load);
            if let Err(fault) = &result {
                self.disfavour();
                if fault.is_unavailable() {
                    self.set_up(false);
                }
            }
            (self, result)
        }
    }

    /// Waits until this replica goes down, or its answer is `overdue`.
    pub async fn falters(&self, overdue: Option<Instant>) {
        let mut is_up = self.is_up.subscribe();
        let goes_down = async { _ = is_up.wait_for(|is_up| !is_up).await };
        match overdue {
            Some(overdue) => {
                timeout_at(overdue, goes_down).await.unwrap_or_else(|_| self.disfavour())
            }
            None => goes_down.await,
        }
    }

    pub(super) async fn keep_pinging(self: Arc<Self>) {
        let (game, replica, mut was_well) = (G::NAME, &self.address, None);
        loop {
            let link = Arc::clone(&self.link.lock());
            let result =
                timeout(PING_LIMIT, link.ping()).await.unwrap_or(Err(Fault::Late(PING_LIMIT)));
            self.set_up(result.is_ok());
            match &result {
                _ if was_well.replace(result.is_ok()) == Some(result.is_ok()) => {}
                Ok(()) => info!(game, %replica, "a replica is up"),
                Err(fault) if self.census.count.lock().0 > 0 => {
                    warn!(game, %replica, %fault, "a replica is down")
                }
                Err(fault) => {
                    warn!(game, %replica, %fault, "no replica is up; {}", super::advice(game))
                }
            }
            if result.is_err() {
                // The old connection may lead to a host that is gone, and would take minutes to fail.
                *self.link.lock() = (self.connect)(&self.address);
            }
            sleep(PING_EVERY).await;
        }
    }
}
