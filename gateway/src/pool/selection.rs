//! The pool itself, which selects the replica to ask next.

use std::sync::Arc;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use tokio::time::{Instant, timeout_at};
use tokio_util::sync::CancellationToken;
use tokio_util::task::AbortOnDropHandle;
use turnwire_core::{Fault, Game};
use turnwire_proto::{GrpcDialler, Rpc};
use turnwire_wire::Address;

use super::advice::missing_strategy_advice;
use super::client::{Connector, grpc_connector};
use super::discovery::keep_looking_up;
use super::live_replicas::LiveReplicas;
use super::members::Members;
use super::replica::{PING_INTERVAL, Replica};
use crate::GameMetrics;

/// The replicas that some names resolve to, looked up and pinged for as long as the pool lives.
pub struct Pool<G: Game> {
    names: Vec<Address>,
    members: Arc<Members<G>>,
    live_replicas: Arc<LiveReplicas>,
    /// How many times a replica has been picked.
    pick_count: AtomicU64,
    _lookup_tasks: Vec<AbortOnDropHandle<()>>,
}

impl<G: Rpc> Pool<G> {
    /// The gRPC strategies that `diallers` lead to. None of them need be up yet.
    pub fn new(diallers: Vec<GrpcDialler>, metrics: &GameMetrics) -> Self {
        let names = diallers.iter().map(|dialler| dialler.name().clone()).collect();
        Self::with_connectors(names, diallers.into_iter().map(grpc_connector).collect(), metrics)
    }
}

impl<G: Game> Pool<G> {
    /// There is one of the `connectors` for each of the `names`.
    pub(crate) fn with_connectors(
        names: Vec<Address>,
        connectors: Vec<Connector<G>>,
        metrics: &GameMetrics,
    ) -> Self {
        let live_replicas = Arc::new(LiveReplicas::new(metrics.live_replicas.clone()));
        let members = Arc::new(Members::new(connectors, Arc::clone(&live_replicas)));

        let mut tasks = Vec::new();
        for (name_index, name) in names.iter().enumerate() {
            let members = Arc::clone(&members);
            let on_found = move |found: &[Address]| members.update(name_index, found);
            let task = tokio::spawn(keep_looking_up(G::NAME, name.clone(), on_found));
            tasks.push(AbortOnDropHandle::new(task));
        }

        Self { names, members, live_replicas, pick_count: AtomicU64::new(0), _lookup_tasks: tasks }
    }

    /// A token that is cancelled once a replica has been up.
    pub(crate) fn first_replica_up(&self) -> CancellationToken {
        self.live_replicas.first_up.clone()
    }

    /// Picks the best replica to ask, of those that are up and have not been `asked`.
    pub(crate) fn pick_replica(&self, asked: &[Arc<Replica<G>>]) -> Option<Arc<Replica<G>>> {
        let members = self.members.read();
        let now = Instant::now();
        let best = members
            .iter()
            .map(|member| &member.replica)
            .filter(|replica| replica.is_up() && !is_among(replica, asked))
            .min_by_key(|replica| replica.rank(now))?;

        let pick_number = self.pick_count.fetch_add(1, Relaxed) + 1;
        best.record_pick(pick_number);
        Some(Arc::clone(best))
    }

    /// Whether every replica that has ever been up has been `asked`, so that waiting cannot help.
    pub(crate) fn is_exhausted(&self, asked: &[Arc<Replica<G>>]) -> bool {
        if asked.is_empty() {
            return false;
        }
        self.members
            .read()
            .iter()
            .filter(|member| member.replica.was_ever_up())
            .all(|member| is_among(&member.replica, asked))
    }

    /// When the last replica went down, if none is up.
    pub(crate) fn down_since(&self) -> Option<Instant> {
        self.live_replicas.down_since()
    }

    /// Waits for a replica to come up, but for no longer than the time between pings. The wait
    /// also ends at `give_up_at`, if that is still to come.
    pub(crate) async fn wait_for_replica(&self, give_up_at: Instant) {
        let now = Instant::now();
        let mut until = now + PING_INTERVAL;
        if give_up_at > now {
            until = until.min(give_up_at);
        }
        _ = timeout_at(until, self.live_replicas.wait_for_one_more()).await;
    }

    /// The fault of a call that found no replica to ask.
    pub(crate) fn no_replica_fault(&self) -> Fault {
        let names: Vec<String> = self.names.iter().map(Address::to_string).collect();
        let advice = missing_strategy_advice(G::NAME);
        Fault::Unreachable(format!("no strategy is up at {}; {advice}", names.join(", ")))
    }
}

fn is_among<G: Game>(replica: &Arc<Replica<G>>, others: &[Arc<Replica<G>>]) -> bool {
    others.iter().any(|other| Arc::ptr_eq(replica, other))
}
