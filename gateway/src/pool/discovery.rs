use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr};
use std::time::Duration;

use futures_util::StreamExt;
use futures_util::stream::FuturesUnordered;
use tokio::net::lookup_host;
use tokio::time::{MissedTickBehavior, interval};
use tracing::warn;
use turnwire_wire::Address;

const LOOK_UP_EVERY: Duration = Duration::from_millis(500);
/// A name with no replica can keep a resolver waiting for many seconds, so lookups overlap.
const MOST_LOOKUPS: usize = 64;

/// Looks `name` up again and again, since a channel is one connection to one address, and would
/// never see a new replica. A failed lookup changes nothing: pings tell which replicas are dead.
pub(super) async fn watch(game: &str, name: Address, update: impl Fn(&[Address])) {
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
                    update(&replicas(&name, found.collect()));
                }
            }
        }
    }
}

/// Each address of `name` is a replica, except that 127.0.0.1 and ::1 together are one strategy. It
/// is dialled by its name, which finds it on either.
fn replicas(name: &Address, found: Vec<SocketAddr>) -> Vec<Address> {
    let loopbacks: [IpAddr; 2] = [Ipv4Addr::LOCALHOST.into(), Ipv6Addr::LOCALHOST.into()];
    let has_both = loopbacks.iter().all(|&ip| found.iter().any(|address| address.ip() == ip));
    if has_both && found.iter().all(|address| loopbacks.contains(&address.ip())) {
        return vec![name.clone()];
    }
    found.into_iter().map(Address::from).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn localhost_is_one_replica_and_other_names_have_one_for_each_address() {
        let name: Address = "localhost:7".parse().unwrap();
        let replicas = |found: &[&str]| {
            let found = found.iter().map(|address| address.parse().unwrap()).collect();
            Vec::from_iter(replicas(&name, found).iter().map(Address::to_string))
        };
        assert_eq!(replicas(&["[::1]:7", "127.0.0.1:7", "127.0.0.1:7"]), ["localhost:7"]);
        assert_eq!(replicas(&["127.0.0.1:7", "127.0.0.2:7"]), ["127.0.0.1:7", "127.0.0.2:7"]);
    }
}
