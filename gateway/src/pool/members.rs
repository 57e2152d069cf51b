//! The list of a pool's replicas, which the lookups keep up to date.

use std::sync::Arc;

use parking_lot::{RwLock, RwLockReadGuard};
use tokio_util::task::AbortOnDropHandle;
use turnwire_core::Game;
use turnwire_wire::Address;

use super::client::Connector;
use super::live_replicas::LiveReplicas;
use super::replica::Replica;

/// The replicas that the latest lookups found, whether they are up or not.
pub(super) struct Members<G: Game> {
    list: RwLock<Vec<Member<G>>>,
    /// One for each of the pool's names.
    connectors: Vec<Connector<G>>,
    live_replicas: Arc<LiveReplicas>,
}

/// A replica in the list. Dropping it stops the pings.
pub(super) struct Member<G: Game> {
    pub replica: Arc<Replica<G>>,
    /// Which of the pool's names resolves to it.
    name_index: usize,
    _ping_task: AbortOnDropHandle<()>,
}

impl<G: Game> Members<G> {
    pub fn new(connectors: Vec<Connector<G>>, live_replicas: Arc<LiveReplicas>) -> Self {
        Self { list: RwLock::default(), connectors, live_replicas }
    }

    pub fn read(&self) -> RwLockReadGuard<'_, Vec<Member<G>>> {
        self.list.read()
    }

    /// Makes `found` the replicas of one name. Calls to those that are gone may still finish.
    pub fn update(&self, name_index: usize, found: &[Address]) {
        let mut list = self.list.write();

        let is_gone = |member: &mut Member<G>| {
            member.name_index == name_index && !found.contains(&member.replica.address)
        };
        for removed in list.extract_if(.., is_gone) {
            removed.replica.remove();
        }

        for address in found {
            let is_known = list.iter().any(|member| member.replica.address == *address);
            if !is_known {
                list.push(self.start_member(name_index, address));
            }
        }
    }

    /// Connects to a new replica, and starts to ping it.
    fn start_member(&self, name_index: usize, address: &Address) -> Member<G> {
        let replica = Arc::new(Replica::new(
            address.clone(),
            Arc::clone(&self.connectors[name_index]),
            Arc::clone(&self.live_replicas),
        ));
        let ping_task = tokio::spawn(Arc::clone(&replica).keep_pinging());
        Member { replica, name_index, _ping_task: AbortOnDropHandle::new(ping_task) }
    }
}
