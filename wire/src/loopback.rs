//! This machine, under every address by which a program on it may know it.

use std::io;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr};
use std::time::Duration;

use futures_util::FutureExt;
use futures_util::future::select_all;
use tokio::net::{TcpListener, TcpStream, lookup_host};
use tokio::sync::OnceCell;
use tokio::time::timeout;

use crate::{Address, SocketError, accept, bind};

/// Besides 127.0.0.1. Debian gives the machine's own name the second, and openSUSE the third.
const USUAL_LOOPBACKS: [IpAddr; 3] = [
    IpAddr::V6(Ipv6Addr::LOCALHOST),
    IpAddr::V4(Ipv4Addr::new(127, 0, 1, 1)),
    IpAddr::V4(Ipv4Addr::new(127, 0, 0, 2)),
];
/// A name that is not in the hosts file can keep a resolver waiting for many seconds.
const LOOKUP_LIMIT: Duration = Duration::from_secs(2);

/// One port, on each address of this machine that a program may dial or listen on.
pub struct LocalPort {
    number: u16,
    listeners: Vec<TcpListener>,
}

impl LocalPort {
    /// Opens `port`, or a free one for 0. Only 127.0.0.1 must succeed: a machine may have no IPv6,
    /// and its name may resolve to an address that is not its own.
    pub async fn open(port: u16) -> Result<Self, SocketError> {
        let address = Address::port(port);
        let first = bind(&address).await?;
        let local = first.local_addr().map_err(|cause| SocketError::listening(&address, cause))?;
        let number = local.port();
        let mut listeners = vec![first];
        for &other in other_addresses().await {
            listeners.extend(bind(&SocketAddr::new(other, number).into()).await);
        }
        Ok(Self { number, listeners })
    }

    /// The port's number.
    pub fn number(&self) -> u16 {
        self.number
    }

    /// The next connection from this machine. Safe to cancel.
    pub async fn accept(&self) -> TcpStream {
        loop {
            let arrivals = self.listeners.iter().map(|listener| accept(listener).boxed());
            let ((stream, peer), ..) = select_all(arrivals).await;
            // The machine's own name may stand for an address that other machines can reach too.
            if stream.local_addr().is_ok_and(|local| is_from_this_machine(local.ip(), peer.ip())) {
                return stream;
            }
        }
    }

    /// Frees the port for a program that will listen, and says where that program may be found.
    /// An address that something else had taken is not among them.
    pub fn release(self) -> Vec<Address> {
        self.listeners.iter().flat_map(TcpListener::local_addr).map(Address::from).collect()
    }
}

fn is_from_this_machine(local: IpAddr, peer: IpAddr) -> bool {
    local.is_loopback() || peer.is_loopback() || peer == local
}

/// The usual loopback addresses, and those of `localhost` and of the machine's own name.
async fn other_addresses() -> &'static [IpAddr] {
    static ADDRESSES: OnceCell<Vec<IpAddr>> = OnceCell::const_new();
    let find = async || {
        let mut addresses = USUAL_LOOPBACKS.to_vec();
        for name in ["localhost", &gethostname::gethostname().to_string_lossy()] {
            addresses.extend(look_up(name).await.unwrap_or_default());
        }
        addresses.retain(|&address| address != Ipv4Addr::LOCALHOST && !address.is_unspecified());
        addresses.sort();
        addresses.dedup();
        addresses
    };
    ADDRESSES.get_or_init(find).await
}

async fn look_up(name: &str) -> io::Result<Vec<IpAddr>> {
    let found = timeout(LOOKUP_LIMIT, lookup_host((name, 0))).await??;
    Ok(found.map(|address| address.ip()).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn another_machine_is_turned_away() {
        let [own, other, loopback] =
            ["192.0.2.2", "192.0.2.3", "127.0.0.1"].map(|address| address.parse().unwrap());
        assert!(is_from_this_machine(own, own) && is_from_this_machine(own, loopback));
        assert!(!is_from_this_machine(own, other));
    }
}
