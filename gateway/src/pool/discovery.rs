//! Finds a strategy's replicas by looking up its host name.

use std::time::Duration;

use futures_util::StreamExt;
use futures_util::stream::FuturesUnordered;
use tokio::time::{MissedTickBehavior, interval};
use tracing::warn;
use turnwire_wire::{Address, look_up_servers};

use super::advice::missing_strategy_advice;

const LOOKUP_INTERVAL: Duration = Duration::from_millis(500);
/// A name with no replica can keep a resolver waiting for many seconds, so lookups overlap.
const MAX_CONCURRENT_LOOKUPS: usize = 64;

/// Looks `name` up again and again, and passes its replicas to `on_found` each time.
///
/// A gRPC channel is one connection to one address, so by itself it would never see a new replica.
/// A failed lookup changes nothing, since pings tell which replicas are dead.
pub(super) async fn keep_looking_up(game: &str, name: Address, on_found: impl Fn(&[Address])) {
    let mut ticks = interval(LOOKUP_INTERVAL);
    ticks.set_missed_tick_behavior(MissedTickBehavior::Delay);

    // Lookups can finish in any order. They are numbered, so that an outdated result is ignored.
    let mut lookups = FuturesUnordered::new();
    let mut newest_started = 0_u64;
    let mut newest_finished = 0;
    let mut is_failing = false;
    loop {
        let (number, result) = tokio::select! {
            _ = ticks.tick(), if lookups.len() < MAX_CONCURRENT_LOOKUPS => {
                newest_started += 1;
                let number = newest_started;
                let lookup = look_up_servers(&name);
                lookups.push(async move { (number, lookup.await) });
                continue;
            }
            Some(finished) = lookups.next() => finished,
        };
        if number < newest_finished {
            continue;
        }
        newest_finished = number;

        match result {
            Ok(found) => {
                is_failing = false;
                on_found(&found);
            }
            Err(error) if !is_failing => {
                is_failing = true;
                let advice = missing_strategy_advice(game);
                warn!(game, %name, %error, "cannot find the strategy; {advice}");
            }
            // Report a repeated failure only once.
            Err(_) => {}
        }
    }
}
