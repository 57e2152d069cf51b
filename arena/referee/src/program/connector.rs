//! Connects to a program that has been started, and to nobody else in its place.

use std::net::SocketAddr;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use futures_util::FutureExt;
use futures_util::future::select_all;
use tokio::net::TcpStream;
use tokio::time::sleep;
use tracing::warn;
use turnwire_core::excerpt;
use turnwire_sandbox::{Owner, PrivateNetwork, Socket, TreeId, find_owner};
use turnwire_wire::{dial, from_std};

use super::ports::{Ports, evict};

/// The pause between attempts to dial a program.
const RETRY_INTERVAL: Duration = Duration::from_millis(10);

/// Makes the connections to one running program.
pub(crate) struct Connector {
    pub(super) ports: Ports,
    pub(super) network: Network,
}

/// The network in which a program runs.
pub(super) enum Network {
    /// Nothing else is in it, so every socket there is the program's.
    Private(PrivateNetwork),
    /// Anything on this machine may answer in the program's place.
    Shared(OwnerCheck),
}

/// Decides whether a socket in the shared network counts as a program's.
pub(super) struct OwnerCheck {
    pub tree: TreeId,
    pub entrant_name: String,
    pub is_confined: bool,
    /// Whether it has one fixed port and its lock, so that no other entrant has a right to it.
    pub may_evict: bool,
    pub history: Arc<OwnerHistory>,
    /// Whether something else has listened where the program should.
    pub has_found_intruder: AtomicBool,
}

/// What we have seen of a program's connections in earlier games.
#[derive(Default)]
pub(super) struct OwnerHistory {
    /// If so, it is no command such as `docker run`, and an unknown owner is not acting for it.
    has_connected_itself: AtomicBool,
    has_warned_of_unknown: AtomicBool,
    has_warned_of_refusal: AtomicBool,
}

/// A connection to one of our listeners.
pub(crate) struct Accepted {
    pub stream: TcpStream,
    /// Whether its other end was closed before we could look whose it was.
    pub is_closed: bool,
}

impl Connector {
    /// The port that the program was told to use.
    pub fn first_port(&self) -> u16 {
        self.ports.first_number()
    }

    /// The port on which the program should listen for `seat`. `None` if that port was in use.
    pub fn listening_port(&self, seat: usize) -> Option<u16> {
        self.ports.addresses_by_seat[seat].first().map(SocketAddr::port)
    }

    /// The next connection from the program. Any other is closed. Safe to cancel.
    pub async fn accept(&self) -> Accepted {
        loop {
            let accepts = self.ports.listeners.iter().map(|port| port.accept().boxed());
            let (stream, _index, _others) = select_all(accepts).await;
            let Network::Shared(check) = &self.network else {
                return Accepted { stream, is_closed: false };
            };

            match owner_of_peer(&stream, check.tree) {
                Owner::Nobody if !check.is_confined => return Accepted { stream, is_closed: true },
                owner if check.admits(owner) => return Accepted { stream, is_closed: false },
                _ => {}
            }
        }
    }

    /// Dials the program again and again, until it answers for `seat`.
    pub async fn dial(&self, seat: usize) -> TcpStream {
        loop {
            for &address in &self.ports.addresses_by_seat[seat] {
                if let Some(stream) = self.dial_once(address).await {
                    return stream;
                }
            }
            sleep(RETRY_INTERVAL).await;
        }
    }

    async fn dial_once(&self, address: SocketAddr) -> Option<TcpStream> {
        let check = match &self.network {
            Network::Shared(check) => check,
            Network::Private(network) => {
                return from_std(network.dial(address.port()).await.ok()??).ok();
            }
        };

        // The check comes first, since a connection would take an innocent listener's only seat.
        if !check.admits_listener(address) {
            return None;
        }
        dial(&address.into(), Some(Duration::ZERO)).await.ok()
    }

    /// Whether another process has taken a port on which the program should have listened.
    pub fn has_found_intruder(&self) -> bool {
        let Network::Shared(check) = &self.network else { return false };
        for &address in self.ports.addresses_by_seat.iter().flatten() {
            check.admits_listener(address);
        }
        check.has_found_intruder.load(Relaxed)
    }
}

impl OwnerCheck {
    fn admits_listener(&self, address: SocketAddr) -> bool {
        let owner = find_owner(Socket::Listener(address), Some(self.tree));
        let is_admitted = self.admits(owner);
        if !is_admitted && owner != Owner::Nobody {
            self.has_found_intruder.store(true, Relaxed);
        }
        if let Owner::Rival(rival) = owner
            && self.may_evict
        {
            evict(rival, address.port());
        }
        is_admitted
    }

    fn admits(&self, owner: Owner) -> bool {
        let history = &self.history;
        let may_have_an_agent = !self.is_confined && !history.has_connected_itself.load(Relaxed);
        match owner {
            Owner::Expected => {
                history.has_connected_itself.store(true, Relaxed);
                true
            }
            Owner::Unchecked => true,
            Owner::Unknown if may_have_an_agent => {
                self.warn_of_unknown();
                true
            }
            Owner::Unknown => {
                self.warn_of_refusal("a process that we did not start");
                false
            }
            Owner::Rival(_) | Owner::OtherRun => {
                self.warn_of_refusal("another entrant's program");
                false
            }
            Owner::Nobody => false,
        }
    }

    fn warn_of_unknown(&self) {
        if !self.history.has_warned_of_unknown.swap(true, Relaxed) {
            warn!(
                "the seat of {} is taken by a process that we did not start, as with `docker run`. \
                 It is accepted, but its owner is unknown",
                excerpt(&self.entrant_name)
            );
        }
    }

    fn warn_of_refusal(&self, who: &str) {
        if !self.history.has_warned_of_refusal.swap(true, Relaxed) {
            warn!(
                "{who} tried to take the seat of {}, and was refused",
                excerpt(&self.entrant_name)
            );
        }
    }
}

/// Who holds the other end of `stream`.
fn owner_of_peer(stream: &TcpStream, expected: TreeId) -> Owner {
    match (stream.local_addr(), stream.peer_addr()) {
        (Ok(ours), Ok(theirs)) => find_owner(Socket::Peer { ours, theirs }, Some(expected)),
        _ => Owner::Nobody,
    }
}
