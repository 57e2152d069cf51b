//! Dialling an administrator, once or game after game.

use std::time::Duration;

use tokio::time::sleep;
use tokio_util::sync::CancellationToken;
use tracing::info;
use turnwire_core::Wire;

use crate::{Address, Connection, ConnectionLimits, SocketError, dial};

/// How long to wait before dialling an administrator that has just hung up.
const REJOIN_PAUSE: Duration = Duration::from_millis(500);

/// Dials the administrator at `address`. It may take as long as `wait` to come up, or any time.
pub async fn join_administrator<G: Wire>(
    address: &Address,
    wait: Option<Duration>,
    limits: ConnectionLimits,
) -> Result<Connection<G>, SocketError> {
    let stream = dial(address, wait).await?;
    info!(game = G::NAME, %address, "joined an administrator");
    // The next game may be hours away, and TCP keep-alive finds a dead peer.
    Ok(Connection::new(stream, ConnectionLimits { idle_time: None, ..limits }))
}

/// Calls `join_and_play` again and again, with a pause in between, until `stop` or an error.
pub async fn rejoin_until<Error, Playing: Future<Output = Result<(), Error>>>(
    stop: &CancellationToken,
    mut join_and_play: impl FnMut() -> Playing,
) -> Result<(), Error> {
    while !stop.is_cancelled() {
        join_and_play().await?;
        stop.run_until_cancelled(sleep(REJOIN_PAUSE)).await;
    }
    Ok(())
}
