//! One port, opened on every address that a local program may use for this machine.

use std::io;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr};
use std::time::Duration;

use futures_util::FutureExt;
use futures_util::future::select_all;
use tokio::net::{TcpListener, TcpStream, lookup_host};
use tokio::sync::OnceCell;
use tokio::time::timeout;

use crate::socket::listen_at;
use crate::{Address, SocketError, accept, bind};

/// The loopback addresses that are common besides 127.0.0.1.
const COMMON_LOOPBACKS: [IpAddr; 3] = [
    IpAddr::V6(Ipv6Addr::LOCALHOST),
    // Debian gives this address to the machine's own name.
    IpAddr::V4(Ipv4Addr::new(127, 0, 1, 1)),
    // openSUSE gives it this one.
    IpAddr::V4(Ipv4Addr::new(127, 0, 0, 2)),
];
/// A name that is not in the hosts file can keep a resolver waiting for many seconds.
const LOOKUP_TIMEOUT: Duration = Duration::from_secs(2);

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
            if let Ok(listener) = listen_at(SocketAddr::new(other, number)) {
                listeners.push(listener);
            }
        }
        Ok(Self { number, listeners })
    }

    /// Takes over a listener that is open already.
    pub fn from_std(listener: std::net::TcpListener) -> io::Result<Self> {
        listener.set_nonblocking(true)?;
        let number = listener.local_addr()?.port();
        Ok(Self { number, listeners: vec![TcpListener::from_std(listener)?] })
    }

    /// The port's number.
    pub fn number(&self) -> u16 {
        self.number
    }

    /// The next connection from this machine. Safe to cancel.
    pub async fn accept(&self) -> TcpStream {
        loop {
            let accepting = self.listeners.iter().map(|listener| accept(listener).boxed());
            let (accepted, _index, _others) = select_all(accepting).await;
            let (stream, peer) = accepted;
            // The machine's own name may stand for an address that other machines can reach too.
            if stream.local_addr().is_ok_and(|local| is_from_this_machine(local.ip(), peer.ip())) {
                return stream;
            }
        }
    }

    /// Frees the port for a program that will listen on it. Returns the addresses at which that
    /// program may be found, which leave out any that something else had taken.
    pub fn release(self) -> Vec<SocketAddr> {
        self.listeners.iter().filter_map(|listener| listener.local_addr().ok()).collect()
    }
}

fn is_from_this_machine(local: IpAddr, peer: IpAddr) -> bool {
    local.to_canonical().is_loopback() || peer.is_loopback() || peer == local
}

/// This machine's addresses besides 127.0.0.1. They are looked up only once.
async fn other_addresses() -> &'static [IpAddr] {
    static ADDRESSES: OnceCell<Vec<IpAddr>> = OnceCell::const_new();
    ADDRESSES.get_or_init(find_other_addresses).await
}

/// The common loopback addresses, and those of `localhost` and of the machine's own name.
async fn find_other_addresses() -> Vec<IpAddr> {
    let mut addresses = COMMON_LOOPBACKS.to_vec();
    for name in ["localhost", &gethostname::gethostname().to_string_lossy()] {
        addresses.extend(look_up(name).await.unwrap_or_default());
    }

    addresses.retain(|&address| address != Ipv4Addr::LOCALHOST && !address.is_unspecified());
    addresses.sort();
    addresses.dedup();
    addresses
}

async fn look_up(name: &str) -> io::Result<Vec<IpAddr>> {
    let found = timeout(LOOKUP_TIMEOUT, lookup_host((name, 0))).await??;
    Ok(found.map(|address| address.ip()).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_connection_from_another_machine_is_refused() {
        let own = IpAddr::from([192, 0, 2, 2]);
        let other = IpAddr::from([192, 0, 2, 3]);
        let loopback = IpAddr::from([127, 0, 0, 1]);

        assert!(is_from_this_machine(own, own));
        assert!(is_from_this_machine(own, loopback));
        assert!(!is_from_this_machine(own, other));
    }
}
