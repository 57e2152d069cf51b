//! The connection limit and the graceful shutdown that the gateways of one process share.

use std::sync::Arc;

use tokio::sync::Semaphore;
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;

/// How many connections over the limit are told why at one time. Any more are just closed.
const MAX_EXPLAINED_REFUSALS: usize = 16;

/// Limits the connections of all the gateways in a process, and drains them together.
#[derive(Clone)]
pub struct Lifecycle {
    /// Once it is cancelled, no new game begins.
    pub drain: CancellationToken,
    /// The task of each connection.
    pub(crate) tasks: TaskTracker,
    /// An accepted connection holds one of these permits while it is open.
    pub(crate) connection_permits: Arc<Semaphore>,
    /// A refused connection holds one of these permits while it is told why.
    pub(crate) refusal_permits: Arc<Semaphore>,
}

impl Lifecycle {
    /// Allows `max_connections` at once.
    pub fn new(max_connections: usize) -> Self {
        Self {
            drain: CancellationToken::new(),
            tasks: TaskTracker::new(),
            connection_permits: Arc::new(Semaphore::new(max_connections)),
            refusal_permits: Arc::new(Semaphore::new(MAX_EXPLAINED_REFUSALS)),
        }
    }

    /// Stops accepting connections, and waits for the running games to end.
    pub async fn drained(&self) {
        self.drain.cancel();
        self.tasks.close();
        self.tasks.wait().await;
    }
}
