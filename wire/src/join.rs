//! Dialling an administrator, once or game after game.

use std::time::Duration;

use tokio::time::sleep;
use tokio_util::sync::CancellationToken;
use tracing::info;
use turnwire_core::Wire;

use crate::{Address, Connection, ConnectionLimits, SocketError, dial};

/// How long to wait before dialling an administrator that has just hung up.
const REJOIN_PAUSE: Duration = Duration::from_millis(500);

/// Dials the administrator at `address`, and waits up to `max_wait` for it, or for ever if `None`.
pub async fn join_administrator<G: Wire>(
    address: &Address,
    max_wait: Option<Duration>,
    limits: ConnectionLimits,
) -> Result<Connection<G>, SocketError> {
    let stream = dial(address, max_wait).await?;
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

#[cfg(test)]
mod tests {
    use std::future::ready;

    use tokio::time::Instant;

    use super::*;

    #[derive(Debug, PartialEq)]
    struct GameFailed;

    #[tokio::test(start_paused = true)]
    async fn rejoining_pauses_between_games_and_stops_without_a_pause() {
        let stop = CancellationToken::new();
        let began = Instant::now();
        let mut joined_at = Vec::new();
        let play = || {
            joined_at.push(began.elapsed());
            if joined_at.len() == 3 {
                stop.cancel();
            }
            ready(Ok::<(), GameFailed>(()))
        };

        assert_eq!(rejoin_until(&stop, play).await, Ok(()));
        assert_eq!(joined_at, [Duration::ZERO, REJOIN_PAUSE, 2 * REJOIN_PAUSE]);
        assert_eq!(began.elapsed(), 2 * REJOIN_PAUSE);
    }

    #[tokio::test(start_paused = true)]
    async fn rejoining_ends_at_the_first_error() {
        let mut results = [Ok(()), Err(GameFailed)].into_iter();
        let play = || ready(results.next().expect("no game follows an error"));

        assert_eq!(rejoin_until(&CancellationToken::new(), play).await, Err(GameFailed));
    }
}
