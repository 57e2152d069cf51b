//! The sockets on which a run waits for programs that dial us.

use std::collections::HashMap;
use std::sync::Arc;

use tokio::net::TcpListener;
use tokio::sync::Mutex;
use tracing::info;
use turnwire_wire::{Address, SocketError, bind};

/// One listener for each address, shared by all the entrants that dial it.
#[derive(Default)]
pub(crate) struct SharedListeners {
    by_address: Mutex<HashMap<Address, Arc<TcpListener>>>,
}

impl SharedListeners {
    /// The listener on `address`, which is opened on first use. Port 0 asks for any free port, so
    /// it gets a new listener each time.
    pub async fn get_or_open(&self, address: &Address) -> Result<Arc<TcpListener>, SocketError> {
        let mut by_address = self.by_address.lock().await;
        if address.port != 0
            && let Some(listener) = by_address.get(address)
        {
            return Ok(Arc::clone(listener));
        }

        let listener = Arc::new(bind(address).await?);
        let bound_address = listener.local_addr().map_or_else(|_| address.clone(), Address::from);
        info!(service = "referee", address = %bound_address, "listening");
        by_address.insert(address.clone(), Arc::clone(&listener));
        Ok(listener)
    }
}
