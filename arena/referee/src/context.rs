use std::collections::hash_map::Entry;
use std::collections::{BTreeSet, HashMap};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use tokio::net::TcpListener;
use tokio::sync::{Mutex, OwnedMutexGuard};
use tokio_util::sync::CancellationToken;
use tracing::info;
use turnwire_core::{Budget, FormSetting, Opening};
use turnwire_scheduler::Scheduler;
use turnwire_wire::{Address, SocketError, bind};

use crate::entrant::{OpenLogs, end_strays};

/// How long a program may take to connect, unless it is given another time.
pub const DEFAULT_STARTUP: Duration = Duration::from_secs(10);
/// How long a search by nodes may take when there is no limit on replies.
const UNHURRIED: Duration = Duration::from_secs(24 * 3600);

/// The settings on which games are played.
#[derive(Clone, Debug)]
pub struct GameSettings {
    /// When a player forfeits for not replying.
    pub reply_limit: Option<Duration>,
    /// How long a program may take to connect, or to start listening.
    pub startup: Duration,
    /// Engines search this many positions in place of a time.
    pub nodes: Option<u64>,

    /// Where games start. By default they vary unless a legacy program plays, since it may expect
    /// the real opening.
    pub opening: Option<Opening>,
    /// The folder for the output of the programs that we start.
    pub logs: Option<PathBuf>,
    /// Whether a game's record has its messages.
    pub keeps_messages: bool,
    /// The form in which legacy programs are written to.
    pub form: FormSetting,
}

impl GameSettings {
    pub(crate) fn budget(&self, move_time: Duration) -> Budget {
        let wanted = if self.nodes.is_some() { UNHURRIED } else { move_time };
        let time = self.reply_limit.map_or(wanted, |limit| wanted.min(limit - limit / 10));
        Budget { time, nodes: self.nodes, seed: 0 }
    }
}

/// What the games of one run share: their settings, this machine's ports, and the order to stop.
pub struct RunContext {
    /// How its games are played.
    pub settings: GameSettings,
    /// Once this is cancelled, its games end unscored.
    pub stop: CancellationToken,
    /// In the environment of every process that we start, so that strays can be found.
    pub(crate) marker: String,
    pub(crate) open_logs: OpenLogs,
    /// Where our engines search.
    pub(crate) scheduler: Scheduler,
    listeners: Mutex<HashMap<Address, Arc<TcpListener>>>,
    ports: parking_lot::Mutex<HashMap<u16, Arc<Mutex<()>>>>,
}

impl RunContext {
    /// A context whose games end, unscored, once `stop` is cancelled.
    pub fn new(settings: GameSettings, scheduler: Scheduler, stop: CancellationToken) -> Self {
        let marker = format!("{:016x}", rand::random::<u64>());
        Self {
            settings,
            stop,
            marker,
            open_logs: OpenLogs::default(),
            scheduler,
            listeners: Mutex::default(),
            ports: Default::default(),
        }
    }

    /// Goes on with an earlier run that had this `marker`, and ends any process that it left behind.
    pub fn take_over(&mut self, marker: String) {
        end_strays(&marker);
        self.marker = marker;
    }

    /// The one listener on `address`, however many entrants dial it.
    pub(crate) async fn listener(
        &self,
        address: &Address,
    ) -> Result<Arc<TcpListener>, SocketError> {
        Ok(match self.listeners.lock().await.entry(address.clone()) {
            Entry::Occupied(open) if address.port != 0 => Arc::clone(open.get()),
            entry => {
                let listener = Arc::new(bind(address).await?);
                let address = listener.local_addr().map_or_else(|_| address.clone(), Address::from);
                info!(service = "referee", %address, "listening");
                Arc::clone(entry.insert_entry(listener).get())
            }
        })
    }

    /// Waits for the sole use of some fixed ports.
    pub(crate) async fn claim(&self, ports: &[u16]) -> Vec<OwnedMutexGuard<()>> {
        let mut claims = Vec::new();
        // In one order for all, so that two games never wait for each other.
        for &port in BTreeSet::from_iter(ports) {
            let lock = Arc::clone(self.ports.lock().entry(port).or_default());
            claims.push(lock.lock_owned().await);
        }
        claims
    }
}
