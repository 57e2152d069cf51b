//! Lets the games of this run, and those of other runs, take turns to use a fixed port.

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;
use std::time::{Duration, Instant};

use tokio::sync::{Mutex, OwnedMutexGuard};
use tokio::time::sleep;
use tracing::warn;
use turnwire_sandbox::Claim;

const RETRY_INTERVAL: Duration = Duration::from_millis(10);
/// Do not warn about a shorter wait: two runs may just be starting a program at the same moment.
const WARN_AFTER: Duration = Duration::from_secs(1);

/// A lock for each fixed port.
#[derive(Default)]
pub(super) struct PortLocks {
    by_port: parking_lot::Mutex<HashMap<u16, Arc<Mutex<PortHistory>>>>,
}

/// What has happened to one port in this run.
#[derive(Default)]
pub(super) struct PortHistory {
    /// Whether we have had it open. If so, whoever has it now will probably give it back.
    pub has_been_open: bool,
    has_warned: bool,
}

/// The sole use of one port. Dropping it lets the next game have the port.
pub(super) struct PortGuard {
    pub number: u16,
    /// Fields drop in order, so the next game of this run finds the claim free.
    _claim: Claim,
    pub history: OwnedMutexGuard<PortHistory>,
}

impl PortLocks {
    /// Waits for the sole use of all these `ports`. The guards are in the same order.
    pub async fn lock(&self, ports: &[u16]) -> Vec<PortGuard> {
        // Every game locks in ascending order, so that two games never wait for each other.
        let ascending: BTreeSet<u16> = ports.iter().copied().collect();
        let mut guards = Vec::new();
        for number in ascending {
            let lock = Arc::clone(self.by_port.lock().entry(number).or_default());
            let mut history = lock.lock_owned().await;
            let claim = wait_for_claim(number, &mut history).await;
            guards.push(PortGuard { number, _claim: claim, history });
        }
        guards.sort_by_key(|guard| ports.iter().position(|&port| port == guard.number));
        guards
    }
}

async fn wait_for_claim(number: u16, history: &mut PortHistory) -> Claim {
    let began = Instant::now();
    loop {
        if let Some(claim) = Claim::port(number) {
            return claim;
        }
        history.pause_before_retry(number, "another run", began).await;
    }
}

impl PortHistory {
    /// Pauses during a wait for this port that `began` earlier. The first long wait is logged.
    pub async fn pause_before_retry(&mut self, number: u16, holder: &str, began: Instant) {
        if began.elapsed() >= WARN_AFTER && !self.has_warned {
            warn!("port {number} is in use by {holder}; waiting for it");
            self.has_warned = true;
        }
        sleep(RETRY_INTERVAL).await;
    }
}
