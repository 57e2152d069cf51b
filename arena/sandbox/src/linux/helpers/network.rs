//! Makes the sockets in a program's private network.
//!
//! A socket stays in the network in which it was made. So the referee can use these directly, once
//! they have been passed to it, and nothing has to be relayed.

use std::io;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr, TcpListener, TcpStream};
use std::time::Duration;

use rustix::net::{AddressFamily, SocketFlags, SocketType, sockopt};

use super::failure::ErrorContext;
use crate::SeatPorts;
use crate::linux::netlink::enable_loopback;

/// The addresses on which a program may listen, as it may without a sandbox.
const LOOPBACKS: [IpAddr; 4] = [
    IpAddr::V4(Ipv4Addr::LOCALHOST),
    IpAddr::V6(Ipv6Addr::LOCALHOST),
    IpAddr::V4(Ipv4Addr::new(127, 0, 1, 1)),
    IpAddr::V4(Ipv4Addr::new(127, 0, 0, 2)),
];
/// Loopback answers at once, unless the listener's queue is full.
const DIAL_TIMEOUT: Duration = Duration::from_millis(10);
const LISTEN_BACKLOG: i32 = 16;

/// Switches the network on, and returns a listener for each port that the program may dial.
pub fn set_up(ports: &SeatPorts) -> io::Result<Vec<TcpListener>> {
    enable_loopback().or_cannot("switch on the private network")?;
    let SeatPorts::Dials(numbers) = ports else { return Ok(Vec::new()) };

    let mut listeners = Vec::new();
    for &port in numbers {
        let listener = listen_on_ipv6_and_ipv4(port)
            .or_else(|_| TcpListener::bind((Ipv4Addr::UNSPECIFIED, port)));
        listeners.push(listener.or_cannot(format!("listen on port {port}"))?);
    }
    Ok(listeners)
}

fn listen_on_ipv6_and_ipv4(port: u16) -> io::Result<TcpListener> {
    let family = AddressFamily::INET6;
    let socket = rustix::net::socket_with(family, SocketType::STREAM, SocketFlags::CLOEXEC, None)?;
    sockopt::set_ipv6_v6only(&socket, false)?;
    rustix::net::bind(&socket, &SocketAddr::from((Ipv6Addr::UNSPECIFIED, port)))?;
    rustix::net::listen(&socket, LISTEN_BACKLOG)?;
    Ok(socket.into())
}

/// A connection to the program, if it listens on `port`.
pub fn dial(port: u16) -> Option<TcpStream> {
    LOOPBACKS.into_iter().find_map(|address| {
        let stream = TcpStream::connect_timeout(&(address, port).into(), DIAL_TIMEOUT).ok()?;
        // A socket that dials a closed high port can end up connected to itself.
        (stream.local_addr().ok() != stream.peer_addr().ok()).then_some(stream)
    })
}
