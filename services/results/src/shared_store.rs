//! The store, for async code.

use std::sync::Arc;

use parking_lot::Mutex;
use tokio::task::spawn_blocking;
use tonic::Status;
use tracing::error;
use turnwire_referee::ArenaError;
use turnwire_store::Store;

/// One connection to the store, which its users take in turn.
#[derive(Clone)]
pub(crate) struct SharedStore(Arc<Mutex<Store>>);

impl SharedStore {
    pub fn new(store: Store) -> Self {
        Self(Arc::new(Mutex::new(store)))
    }

    /// Runs `work` on another thread. If it fails, as on a full disk, the caller is told to try
    /// again, so that its game is not lost.
    pub async fn run<T: Send + 'static>(
        &self,
        work: impl FnOnce(&mut Store) -> Result<T, ArenaError> + Send + 'static,
    ) -> Result<T, Status> {
        let store = Arc::clone(&self.0);
        let result = in_background(move || work(&mut store.lock())).await?;
        result.map_err(|cause| {
            error!(%cause, "the store of results cannot be used");
            Status::unavailable(format!("its store cannot be used: {cause}"))
        })
    }
}

/// Runs `work`, which may take a while, on another thread.
pub(crate) async fn in_background<T: Send + 'static>(
    work: impl FnOnce() -> T + Send + 'static,
) -> Result<T, Status> {
    spawn_blocking(work).await.map_err(|crash| Status::internal(crash.to_string()))
}
