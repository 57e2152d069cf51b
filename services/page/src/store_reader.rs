//! Reads the store without holding up the page's thread.

use std::path::Path;
use std::sync::Arc;

use tokio::sync::Mutex;
use tokio::task::spawn_blocking;
use turnwire_referee::ArenaError;
use turnwire_store::Store;

use crate::error::RequestError;

/// One connection to the store, which runs one query at a time.
#[derive(Clone)]
pub(crate) struct StoreReader {
    store: Arc<Mutex<Store>>,
}

impl StoreReader {
    pub fn open(path: &Path) -> Result<Self, ArenaError> {
        Ok(Self { store: Arc::new(Mutex::new(Store::open(path)?)) })
    }

    /// Runs `query` on a thread that may block. A query takes no thread while it waits its turn.
    pub async fn query<T: Send + 'static>(
        &self,
        query: impl FnOnce(&mut Store) -> Result<T, ArenaError> + Send + 'static,
    ) -> Result<T, RequestError> {
        let mut store = Arc::clone(&self.store).lock_owned().await;
        let result = spawn_blocking(move || query(&mut store)).await?;
        Ok(result?)
    }
}
