//! Finds a program that has our port on an address that overlaps ours.
//!
//! The wildcard address 0.0.0.0 covers 127.0.0.1. Linux lets only one program listen on the two.
//! macOS and Windows allow both, and the one on 127.0.0.1 then silently takes the other's
//! connections. Every system refuses the very same address twice, so we try each one that overlaps.

use std::io::{self, ErrorKind};
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr};

use socket2::{Domain, Socket, Type};

/// Whether to set `SO_REUSEADDR`, which lets a server restart while its old connections linger.
/// Windows allows that anyway, and there the option would let us take a port that is in use.
pub(crate) const REUSES_ADDRESSES: bool = cfg!(unix);

/// A program on the IPv6 wildcard usually takes IPv4 connections too, as Java's programs do.
const WILDCARDS: [IpAddr; 2] =
    [IpAddr::V4(Ipv4Addr::UNSPECIFIED), IpAddr::V6(Ipv6Addr::UNSPECIFIED)];
const LOOPBACKS: [IpAddr; 2] = [IpAddr::V4(Ipv4Addr::LOCALHOST), IpAddr::V6(Ipv6Addr::LOCALHOST)];

/// Fails with "address in use" if a listener on `local` would share its port with another program.
pub(crate) fn ensure_none(local: SocketAddr) -> io::Result<()> {
    // For port 0 the system picks a free one.
    if local.port() == 0 {
        return Ok(());
    }

    let mut overlapping = WILDCARDS.to_vec();
    if local.ip().is_unspecified() {
        overlapping.extend(LOOPBACKS);
    }
    for host in overlapping {
        // Other errors do not matter here. For example, a machine may have no IPv6.
        if let Err(error) = bind_briefly(SocketAddr::new(host, local.port()))
            && error.kind() == ErrorKind::AddrInUse
        {
            return Err(error);
        }
    }
    Ok(())
}

/// The socket never listens, so nobody can connect to it.
fn bind_briefly(address: SocketAddr) -> io::Result<()> {
    let socket = Socket::new(Domain::for_address(address), Type::STREAM, None)?;
    socket.set_reuse_address(REUSES_ADDRESSES)?;
    socket.bind(&address.into())
}

#[cfg(test)]
mod tests {
    use std::io::Read;
    use std::net::{TcpListener, TcpStream};

    use super::*;

    #[test]
    fn a_port_that_is_held_on_an_overlapping_address_is_in_use() {
        let (wildcard, loopback) = (WILDCARDS[0], LOOPBACKS[0]);
        for (theirs, ours) in [(wildcard, loopback), (loopback, wildcard)] {
            let holder = Socket::new(Domain::IPV4, Type::STREAM, None).unwrap();
            holder.bind(&SocketAddr::new(theirs, 0).into()).unwrap();
            let port = holder.local_addr().unwrap().as_socket().unwrap().port();

            let error = ensure_none(SocketAddr::new(ours, port)).unwrap_err();
            assert_eq!(error.kind(), ErrorKind::AddrInUse);
        }
    }

    #[test]
    fn a_lingering_connection_does_not_hold_the_port() {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let address = listener.local_addr().unwrap();
        let mut client = TcpStream::connect(address).unwrap();
        // The end that closes first is the one that lingers.
        drop(listener.accept().unwrap());
        assert_eq!(client.read(&mut [0]).unwrap(), 0);
        drop((client, listener));

        ensure_none(address).unwrap();
    }
}
