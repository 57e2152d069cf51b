use std::io::{self, ErrorKind};
use std::net::SocketAddr;
use std::path::Path;
use std::time::Duration;

use socket2::{SockRef, TcpKeepalive};
use tokio::net::{TcpListener, TcpSocket, TcpStream, lookup_host};
use tokio::time::{Instant, sleep, timeout};
use tracing::warn;

use crate::Address;

const BACKLOG: u32 = 4096;
const CONNECT_LIMIT: Duration = Duration::from_secs(5);
const RETRY_PAUSE: Duration = Duration::from_millis(50);
const LONGEST_RETRY_PAUSE: Duration = Duration::from_millis(500);
/// A wait this short is two programs starting together, and no news.
const QUIET_WAIT: Duration = Duration::from_millis(500);
const KEEPALIVE: Duration = Duration::from_secs(60);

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
            ErrorKind::AddrInUse if address.port >= 32768 => {
                "; stop the program that has the port, or choose another. The system also lends ports this high to \
                 outgoing connections, so trying again in a minute may do"
            }
            ErrorKind::AddrInUse => "; stop the program that has the port, or choose another",
            _ => "",
        };
        Self { action: "listen on", address: address.clone(), cause, advice }
    }

    /// Whether something else has the port.
    pub fn is_port_in_use(&self) -> bool {
        self.cause.kind() == ErrorKind::AddrInUse
    }
}

/// Opens a port.
pub async fn bind(address: &Address) -> Result<TcpListener, SocketError> {
    let open = async {
        // A name's IPv4 address is the one that legacy programs dial.
        let local = lookup_host(address.parts())
            .await?
            .min_by_key(SocketAddr::is_ipv6)
            .ok_or(ErrorKind::NotFound)?;
        let socket = if local.is_ipv4() { TcpSocket::new_v4() } else { TcpSocket::new_v6() }?;
        // On Windows this option would let us take a port that is in use.
        socket.set_reuseaddr(cfg!(unix))?;
        socket.bind(local)?;
        socket.listen(BACKLOG)
    };
    open.await.map_err(|cause| SocketError::listening(address, cause))
}

/// The next connection. Failures pass, running out of file descriptors among them.
pub async fn accept(listener: &TcpListener) -> (TcpStream, SocketAddr) {
    let mut has_warned = false;
    loop {
        match listener.accept().await {
            Ok((stream, peer)) => return (tuned(stream), peer),
            Err(error) if !std::mem::replace(&mut has_warned, true) => {
                warn!(%error, "cannot accept; trying again")
            }
            Err(_) => {}
        }
        sleep(RETRY_PAUSE).await;
    }
}

/// Dials until the peer is up, for as long as `patience`, or for ever.
pub async fn dial(address: &Address, patience: Option<Duration>) -> Result<TcpStream, SocketError> {
    let (began, mut has_warned) = (Instant::now(), false);
    loop {
        let cause = match timeout(CONNECT_LIMIT, TcpStream::connect(address.parts())).await {
            // A dial to a closed high port of our own machine can end up connected to itself.
            Ok(Ok(stream)) if stream.local_addr().ok() == stream.peer_addr().ok() => {
                ErrorKind::ConnectionRefused.into()
            }
            Ok(Ok(stream)) => return Ok(tuned(stream)),
            Ok(Err(error)) => error,
            Err(_) => ErrorKind::TimedOut.into(),
        };
        let error = SocketError {
            action: "reach",
            address: address.clone(),
            cause,
            advice: dial_advice(address),
        };
        if patience.is_some_and(|patience| began.elapsed() >= patience) {
            return Err(error);
        }
        if began.elapsed() >= QUIET_WAIT && !std::mem::replace(&mut has_warned, true) {
            warn!("{error}. Waiting for it");
        }
        sleep((began.elapsed() / 10).clamp(RETRY_PAUSE, LONGEST_RETRY_PAUSE)).await;
    }
}

fn dial_advice(address: &Address) -> &'static str {
    let (host, _) = address.parts();
    let is_loopback = host == "localhost" || host == "::1" || host.starts_with("127.");
    if is_loopback
        && ["/.dockerenv", "/run/.containerenv"].iter().any(|marker| Path::new(marker).exists())
    {
        "; check that it is running. Inside a container, loopback is the container itself, and your \
         machine is host.docker.internal"
    } else {
        "; check that it is running, and listens there"
    }
}

/// Both options only help, so a socket that refuses them is still of use.
fn tuned(stream: TcpStream) -> TcpStream {
    _ = stream.set_nodelay(true);
    _ = SockRef::from(&stream).set_tcp_keepalive(&TcpKeepalive::new().with_time(KEEPALIVE));
    stream
}
