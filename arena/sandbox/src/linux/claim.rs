//! The sole use of a port or of a user id, among all the runs on this machine.

use std::io::ErrorKind;
use std::os::linux::net::SocketAddrExt;
use std::os::unix::net::{SocketAddr, UnixDatagram};

/// Lasts until it is dropped, or until this process ends in any way.
///
/// It is a socket with an abstract name. The kernel gives each such name to one socket at a time,
/// and no file is left behind.
pub struct Claim {
    _socket: Option<UnixDatagram>,
}

impl Claim {
    /// Claims a TCP port. `None` if it is claimed already.
    pub fn port(number: u16) -> Option<Self> {
        Self::new(&format!("turnwire-port-{number}"))
    }

    pub(super) fn user(id: u32) -> Option<Self> {
        Self::new(&format!("turnwire-user-{id}"))
    }

    fn new(name: &str) -> Option<Self> {
        let address = SocketAddr::from_abstract_name(name);
        match address.and_then(|address| UnixDatagram::bind_addr(&address)) {
            Err(error) if error.kind() == ErrorKind::AddrInUse => None,
            // Where such sockets are forbidden, no other run can hold the claim either.
            result => Some(Self { _socket: result.ok() }),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_claim_excludes_others_until_it_is_dropped() {
        let name = format!("turnwire-test-{}", std::process::id());
        let first = Claim::new(&name).unwrap();
        assert!(Claim::new(&name).is_none());
        drop(first);
        assert!(Claim::new(&name).is_some());
    }
}
