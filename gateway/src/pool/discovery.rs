use std::net::SocketAddr;
use std::time::Duration;

use futures_util::StreamExt;
use futures_util::stream::FuturesUnordered;
use tokio::net::lookup_host;
use tokio::time::{MissedTickBehavior, interval};
use tracing::warn;

use crate::Address;

const LOOK_UP_EVERY: Duration = Duration::from_millis(500);
/// A name with no replica can keep a resolver waiting for many seconds, so lookups overlap.
const MOST_LOOKUPS: usize = 64;

/// Looks `name` up again and again, since a channel is one connection to one address, and would
/// never see a new replica. A failed lookup changes nothing: pings tell which replicas are dead.
pub(super) async fn watch(game: &str, name: Address, update: impl Fn(&[SocketAddr])) {
    let (mut ticks, mut lookups) = (interval(LOOK_UP_EVERY), FuturesUnordered::new());
    ticks.set_missed_tick_behavior(MissedTickBehavior::Delay);
    let (mut started, mut latest, mut is_failing) = (0_u64, 0, false);
    loop {
        tokio::select! {
            _ = ticks.tick(), if lookups.len() < MOST_LOOKUPS => {
                started += 1;
                let name = name.parts();
                lookups.push(async move { (started, lookup_host(name).await) });
            }
            Some((number, result)) = lookups.next() => {
                if number < latest {
                    continue;
                }
                match &result {
                    Err(error) if !is_failing => warn!(game, %name, %error, "cannot find the strategy; {}", super::advice(game)),
                    _ => {}
                }
                (latest, is_failing) = (number, result.is_err());
                if let Ok(found) = result {
                    update(&found.collect::<Vec<_>>());
                }
            }
        }
    }
}
