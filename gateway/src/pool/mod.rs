//! The replicas of one strategy. tonic's own balancer keeps calling a dead one, so each replica
//! has a channel of its own, and its health is tracked here.

mod discovery;
mod link;
mod replica;

use std::sync::Arc;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use parking_lot::{Mutex, RwLock};
use tokio::sync::Notify;
use tokio::time::{Instant, timeout_at};
use tokio_util::task::AbortOnDropHandle;
use turnwire_core::{Fault, Game};
use turnwire_proto::Rpc;
use turnwire_wire::Address;

pub(crate) use self::link::{Connect, Link};
use self::replica::{PING_EVERY, Replica};
use crate::GameMetrics;

/// The replicas that some names resolve to, looked up and pinged for as long as the pool lives.
pub struct Pool<G: Game> {
    members: Arc<Members<G>>,
    names: Vec<Address>,
    picks: AtomicU64,
    _lookups: Vec<AbortOnDropHandle<()>>,
}

/// What the pool shares with its lookups.
struct Members<G: Game> {
    list: RwLock<Vec<Member<G>>>,
    connect: Connect<G>,
    census: Arc<LiveReplicas>,
}

struct Member<G: Game> {
    /// Which of the pool's names resolves to it.
    name: usize,
    replica: Arc<Replica<G>>,
    _pings: AbortOnDropHandle<()>,
}

/// How many replicas are up, and since when none has been.
struct LiveReplicas {
    count: Mutex<(usize, Instant)>,
    revived: Notify,
    metrics: GameMetrics,
}

impl LiveReplicas {
    fn record(&self, is_up: bool) {
        let mut count = self.count.lock();
        *count = (if is_up { count.0 + 1 } else { count.0 - 1 }, Instant::now());
        self.metrics.live_replicas.set(count.0 as i64);
        if is_up {
            self.revived.notify_waiters();
        }
    }
}

impl<G: Game> Members<G> {
    /// Makes `found` the replicas of one name. Calls to those that are gone may still finish.
    fn update(&self, name: usize, found: &[Address]) {
        let mut list = self.list.write();
        for gone in list.extract_if(.., |member| {
            member.name == name && !found.contains(&member.replica.address)
        }) {
            gone.replica.set_up(false);
        }
        for address in found {
            if list.iter().all(|member| member.replica.address != *address) {
                let replica = Arc::new(Replica::new(
                    address.clone(),
                    Arc::clone(&self.connect),
                    Arc::clone(&self.census),
                ));
                let pings =
                    AbortOnDropHandle::new(tokio::spawn(Arc::clone(&replica).keep_pinging()));
                list.push(Member { name, replica, _pings: pings });
            }
        }
    }
}

impl<G: Rpc> Pool<G> {
    /// The gRPC strategies at `names`. None of them need be up yet.
    pub fn new(names: Vec<Address>, metrics: &GameMetrics) -> Self {
        Self::with_links(names, Arc::new(link::grpc), metrics)
    }
}

impl<G: Game> Pool<G> {
    pub(crate) fn with_links(
        names: Vec<Address>,
        connect: Connect<G>,
        metrics: &GameMetrics,
    ) -> Self {
        let census = LiveReplicas {
            count: Mutex::new((0, Instant::now())),
            revived: Notify::new(),
            metrics: metrics.clone(),
        };
        let members =
            Arc::new(Members { list: RwLock::default(), connect, census: Arc::new(census) });
        let look_up = |(index, name): (usize, &Address)| {
            let members = Arc::clone(&members);
            let lookups =
                discovery::watch(G::NAME, name.clone(), move |found| members.update(index, found));
            AbortOnDropHandle::new(tokio::spawn(lookups))
        };
        let lookups = names.iter().enumerate().map(look_up).collect();
        Self { members, names, picks: AtomicU64::new(0), _lookups: lookups }
    }

    /// The best replica to ask, of those that are up and not `asked`.
    pub(crate) fn least_loaded(&self, asked: &[Arc<Replica<G>>]) -> Option<Arc<Replica<G>>> {
        let (list, now) = (self.members.list.read(), Instant::now());
        let candidates = list
            .iter()
            .map(|member| &member.replica)
            .filter(|replica| replica.is_up() && !is_among(replica, asked));
        let best = candidates.min_by_key(|replica| replica.rank(now))?;
        best.last_pick.store(self.picks.fetch_add(1, Relaxed) + 1, Relaxed);
        Some(Arc::clone(best))
    }

    /// Whether every replica that has ever been up is among `asked`, so that waiting is of no use.
    pub(crate) fn is_exhausted(&self, asked: &[Arc<Replica<G>>]) -> bool {
        let list = self.members.list.read();
        !asked.is_empty()
            && list
                .iter()
                .all(|member| !member.replica.was_ever_up() || is_among(&member.replica, asked))
    }

    /// When the last replica went down, if none is up.
    pub(crate) fn down_since(&self) -> Option<Instant> {
        let (live, since) = *self.members.census.count.lock();
        (live == 0).then_some(since)
    }

    /// Waits for a replica to come up, but not past `give_up`, and never for long.
    pub(crate) async fn revival(&self, give_up: Instant) {
        let now = Instant::now();
        let until = if give_up > now { give_up.min(now + PING_EVERY) } else { now + PING_EVERY };
        _ = timeout_at(until, self.members.census.revived.notified()).await;
    }

    /// The fault of a call that found no replica to ask.
    pub(crate) fn absence(&self) -> Fault {
        let names: Vec<String> = self.names.iter().map(Address::to_string).collect();
        Fault::Unreachable(format!(
            "no strategy is up at {}; {}",
            names.join(", "),
            advice(G::NAME)
        ))
    }
}

fn is_among<T>(one: &Arc<T>, all: &[Arc<T>]) -> bool {
    all.iter().any(|other| Arc::ptr_eq(one, other))
}

fn advice(game: &str) -> String {
    format!("start one with `turnwire strategy {game}`, or give its address with --{game}-strategy")
}
