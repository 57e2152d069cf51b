//! Opening, accepting and dialling TCP sockets, with errors that say what to do.

use std::io::{self, ErrorKind};
use std::net::SocketAddr;
use std::path::Path;
use std::time::Duration;

use socket2::{SockRef, TcpKeepalive};
use tokio::net::{TcpListener, TcpSocket, TcpStream, ToSocketAddrs, lookup_host};
use tokio::time::{Instant, sleep, timeout};
use tracing::warn;

use crate::{Address, overlap};

/// How many connections the system may hold for a listener until they are accepted.
const LISTEN_BACKLOG: u32 = 4096;
/// How long one attempt to connect may take.
pub const CONNECT_TIMEOUT: Duration = Duration::from_secs(5);
const MIN_RETRY_PAUSE: Duration = Duration::from_millis(50);
const MAX_RETRY_PAUSE: Duration = Duration::from_millis(500);
/// Do not warn about a shorter wait: the peer may still be starting.
const WARN_AFTER: Duration = Duration::from_millis(500);
/// How long a connection is silent before TCP checks that the peer is still there.
const KEEPALIVE_TIME: Duration = Duration::from_secs(60);
/// The system picks the ports of outgoing connections from this one upwards.
const FIRST_EPHEMERAL_PORT: u16 = 32768;
/// Whether an outgoing connection sets `SO_REUSEADDR`. Without it, Linux lets no server have the
/// connection's port until a minute after it ends. That may be the port of a restarting strategy.
pub const SHARES_OUTGOING_PORTS: bool = cfg!(target_os = "linux");
/// Docker creates the first of these files in a container, and Podman the second.
const CONTAINER_MARKERS: [&str; 2] = ["/.dockerenv", "/run/.containerenv"];

/// A port that could not be opened or reached, with what to do about it.
#[derive(Debug, thiserror::Error)]
#[error("cannot {action} {address}: {cause}{advice}")]
pub struct SocketError {
    action: &'static str,
    address: Address,
    cause: io::Error,
    advice: &'static str,
}

impl SocketError {
    pub(crate) fn listening(address: &Address, cause: io::Error) -> Self {
        let advice = match cause.kind() {
            ErrorKind::AddrInUse if address.port >= FIRST_EPHEMERAL_PORT => {
                "; stop the program that has the port, or choose another. The system also lends \
                 ports this high to outgoing connections, so trying again in a minute may do"
            }
            ErrorKind::AddrInUse => "; stop the program that has the port, or choose another",
            ErrorKind::PermissionDenied => "; the system reserves the port, so choose another",
            _ => "",
        };
        Self { action: "listen on", address: address.clone(), cause, advice }
    }

    fn dialling(address: &Address, cause: io::Error) -> Self {
        let (host, _port) = address.parts();
        let is_loopback = host == "localhost" || host == "::1" || host.starts_with("127.");
        let advice = if is_loopback && is_in_container() {
            "; check that it is running. Inside a container, loopback is the container itself, \
             and your machine is host.docker.internal"
        } else {
            "; check that it is running, and listens there"
        };
        Self { action: "reach", address: address.clone(), cause, advice }
    }

    /// Whether something else has the port.
    pub fn is_port_in_use(&self) -> bool {
        self.cause.kind() == ErrorKind::AddrInUse
    }

    /// Whether the system keeps the port from us. On Windows, Hyper-V reserves ranges of ports.
    pub fn is_port_reserved(&self) -> bool {
        self.cause.kind() == ErrorKind::PermissionDenied
    }
}

fn is_in_container() -> bool {
    CONTAINER_MARKERS.iter().any(|marker| Path::new(marker).exists())
}

/// Opens a port.
pub async fn bind(address: &Address) -> Result<TcpListener, SocketError> {
    open_listener(address).await.map_err(|cause| SocketError::listening(address, cause))
}

async fn open_listener(address: &Address) -> io::Result<TcpListener> {
    // Prefer a name's IPv4 address, since that is the one that legacy programs dial.
    let candidates = lookup_host(address.parts()).await?;
    let local = candidates.min_by_key(SocketAddr::is_ipv6).ok_or(ErrorKind::NotFound)?;

    // Linux makes this check by itself.
    if cfg!(not(target_os = "linux")) {
        overlap::ensure_none(local)?;
    }
    listen_at(local)
}

/// Listens on exactly this address, whoever has the port on an address that overlaps it.
pub(crate) fn listen_at(local: SocketAddr) -> io::Result<TcpListener> {
    let socket = if local.is_ipv4() { TcpSocket::new_v4()? } else { TcpSocket::new_v6()? };
    // With this option, the free port that macOS picks may be one that overlaps another program's.
    let macos_picks_port = cfg!(target_os = "macos") && local.port() == 0;
    socket.set_reuseaddr(overlap::REUSES_ADDRESSES && !macos_picks_port)?;
    socket.bind(local)?;
    socket.listen(LISTEN_BACKLOG)
}

/// The next connection and its peer's address. Errors are retried, since they are temporary, as
/// when the process runs out of file descriptors.
pub async fn accept(listener: &TcpListener) -> (TcpStream, SocketAddr) {
    let mut has_warned = false;
    loop {
        match listener.accept().await {
            Ok((stream, peer)) => {
                set_options(&stream);
                return (stream, peer);
            }
            Err(error) if !has_warned => {
                warn!(%error, "cannot accept; trying again");
                has_warned = true;
            }
            Err(_) => {}
        }
        sleep(MIN_RETRY_PAUSE).await;
    }
}

/// Dials again and again until the peer is up, or `max_wait` is over. `None` waits for ever.
pub async fn dial(address: &Address, max_wait: Option<Duration>) -> Result<TcpStream, SocketError> {
    let began = Instant::now();
    let mut has_warned = false;
    loop {
        let error = match connect_once(address.parts()).await {
            Ok(stream) => return Ok(stream),
            Err(cause) => SocketError::dialling(address, cause),
        };

        let waited = began.elapsed();
        if max_wait.is_some_and(|max_wait| waited >= max_wait) {
            return Err(error);
        }
        if waited >= WARN_AFTER && !has_warned {
            warn!("{error}. Waiting for it");
            has_warned = true;
        }

        // The longer the peer has been down, the less often we try.
        sleep((waited / 10).clamp(MIN_RETRY_PAUSE, MAX_RETRY_PAUSE)).await;
    }
}

/// Makes one attempt to connect.
pub async fn connect_once(peer: impl ToSocketAddrs) -> io::Result<TcpStream> {
    let connecting = TcpStream::connect(peer);
    let stream = timeout(CONNECT_TIMEOUT, connecting).await.map_err(|_| ErrorKind::TimedOut)??;
    if SHARES_OUTGOING_PORTS {
        SockRef::from(&stream).set_reuse_address(true)?;
    }

    // A socket that dials a closed high port of our own machine can end up connected to itself.
    if stream.local_addr().ok() == stream.peer_addr().ok() {
        return Err(ErrorKind::ConnectionRefused.into());
    }
    set_options(&stream);
    Ok(stream)
}

/// Takes over a connection that has been made elsewhere.
pub fn from_std(stream: std::net::TcpStream) -> io::Result<TcpStream> {
    stream.set_nonblocking(true)?;
    let stream = TcpStream::from_std(stream)?;
    set_options(&stream);
    Ok(stream)
}

/// Makes `stream` send without delay and notice a dead peer. Errors are ignored, since a socket
/// works without either option.
fn set_options(stream: &TcpStream) {
    _ = stream.set_nodelay(true);
    _ = SockRef::from(stream).set_tcp_keepalive(&TcpKeepalive::new().with_time(KEEPALIVE_TIME));
}
