//! Our connections to an administrator, as one stream of events.
//!
//! Where the course has one port for all seats, an administrator may still give each seat a port of
//! its own. So we also dial the next ports. Such a connection is a *guess* until a valid message
//! comes on one of them, since some other program may be listening there.

use std::time::Duration;

use futures_util::FutureExt;
use futures_util::future::select_all;
use turnwire_core::{Dialler, Form, Session, Wire};
use turnwire_wire::{Connection, ConnectionLimits, WireError};

use super::endpoint::{DialError, Endpoint, NewConnection};
use crate::program::Process;

/// How long an administrator may leave seats empty before we look for them on the next ports.
const NEXT_PORT_DELAY: Duration = Duration::from_millis(500);

/// An administrator, and our connections to it.
pub(super) struct AdministratorConnections<G: Wire> {
    /// In the order in which they were made. A closed one is `None`, so indices never change.
    connections: Vec<Option<PlayerConnection<G>>>,
    endpoint: Endpoint,
    /// Whether a guess has turned out to be right.
    has_port_for_each_seat: bool,
}

/// One connection, on which we act as one player.
pub(super) struct PlayerConnection<G: Wire> {
    pub wire: Connection<G>,
    pub session: G::Session,
    /// The form of the administrator's latest message that showed one.
    pub form: Form,
    port_index: usize,
}

/// Something that happens on the connections. `index` says on which.
pub(super) enum Event {
    Opened { index: usize },
    Message { index: usize, message: Result<Vec<u8>, WireError> },
    AllClosed,
}

/// The result of reading from the connection with this `index`.
struct Received {
    index: usize,
    /// `Ok(None)` if the administrator has closed it.
    message: Result<Option<Vec<u8>>, WireError>,
}

impl<G: Wire> AdministratorConnections<G> {
    pub fn new(endpoint: Endpoint) -> Self {
        Self { connections: Vec::new(), endpoint, has_port_for_each_seat: false }
    }

    /// The administrator's process, if we started it.
    pub fn process(&mut self) -> Option<&mut Process> {
        self.endpoint.process.as_mut()
    }

    /// How many connections have been made, including those that have closed.
    pub fn count(&self) -> usize {
        self.connections.len()
    }

    /// The connection with this `index`, unless it has closed.
    pub fn get_mut(&mut self, index: usize) -> Option<&mut PlayerConnection<G>> {
        self.connections[index].as_mut()
    }

    /// Dials each seat of an administrator that listens. Each dial may take up to `startup`.
    pub async fn dial_seats(&mut self, startup: Duration) -> Result<(), DialError> {
        if self.endpoint.dials_us() {
            return Ok(());
        }

        let first = self.endpoint.dial(0, startup).await?;
        self.add(first);
        for seat in 1..G::SEATS.len() {
            if Self::shares_first_port(seat) {
                self.endpoint.dial_later(0, Duration::ZERO);
                self.endpoint.dial_later(seat, NEXT_PORT_DELAY);
            } else {
                let connection = self.endpoint.dial(seat, startup).await?;
                self.add(connection);
            }
        }
        Ok(())
    }

    /// Whether the course puts `seat` on the same port as the first seat.
    fn shares_first_port(seat: usize) -> bool {
        G::PORTS[seat] == G::PORTS[0]
    }

    /// Whether this connection is a guess, which may have reached some other program.
    pub fn is_guess(&self, index: usize) -> bool {
        let Some(connection) = &self.connections[index] else { return false };
        let is_to_next_port = connection.port_index > 0;
        is_to_next_port
            && Self::shares_first_port(connection.port_index)
            && !self.has_port_for_each_seat
    }

    /// Notes that a valid message has come on this connection.
    pub fn confirm(&mut self, index: usize) {
        if self.is_guess(index) {
            self.has_port_for_each_seat = true;
        }
    }

    /// Stops looking for seats on the next ports, once a game has done without them.
    pub fn stop_guessing(&mut self) {
        if self.has_port_for_each_seat {
            return;
        }
        self.endpoint.cancel_pending_dials();
        for index in 0..self.connections.len() {
            if self.is_guess(index) {
                self.close(index);
            }
        }
    }

    pub fn close(&mut self, index: usize) {
        self.connections[index] = None;
    }

    pub fn close_all(&mut self) {
        self.connections.clear();
    }

    /// Waits for the next event. Safe to cancel.
    pub async fn next_event(&mut self) -> Event {
        loop {
            let Received { index, message } = tokio::select! {
                biased;
                received = receive_from_any(&mut self.connections) => received,
                Some(connection) = self.endpoint.next_connection() => {
                    return Event::Opened { index: self.add(connection) };
                }
            };
            match message {
                Ok(Some(message)) => return Event::Message { index, message: Ok(message) },
                Ok(None) | Err(WireError::Io(_)) => self.handle_hang_up(index),
                Err(error) => return Event::Message { index, message: Err(error) },
            }

            // Its seats are being dialled again, and one that we did not start may still be there.
            let may_reconnect = self.has_port_for_each_seat && self.endpoint.process.is_none();
            if self.connections.iter().all(Option::is_none) && !may_reconnect {
                return Event::AllClosed;
            }
        }
    }

    /// Adds a connection, and returns its index.
    fn add(&mut self, new: NewConnection) -> usize {
        let index = self.connections.len();
        let seat = index % G::SEATS.len();
        self.connections.push(Some(PlayerConnection {
            wire: Connection::new(new.stream, ConnectionLimits::UNTIMED),
            session: G::Session::new(Dialler::Player, seat),
            form: Form::Spaced,
            port_index: new.port_index,
        }));
        index
    }

    /// Closes our end of a connection that the administrator has closed.
    fn handle_hang_up(&mut self, index: usize) {
        let Some(closed) = self.connections[index].take() else { return };
        let port_index = closed.port_index;
        closed.wire.reset();

        // Our spare connections to its first port wait in its queue, and it will take each for a
        // game. So an administrator that goes on running needs its other seats to be filled again.
        let mut open_connections = self.connections.iter().flatten();
        let is_port_unused = open_connections.all(|open| open.port_index != port_index);
        if self.has_port_for_each_seat && is_port_unused {
            self.endpoint.dial_later(port_index, Duration::ZERO);
        }
    }
}

/// Reads from whichever open connection is ready first. With none open, it waits for ever.
async fn receive_from_any<G: Wire>(connections: &mut [Option<PlayerConnection<G>>]) -> Received {
    let mut reads = Vec::new();
    for (index, connection) in connections.iter_mut().enumerate() {
        if let Some(connection) = connection {
            reads.push(receive(index, &mut connection.wire).boxed());
        }
    }
    if reads.is_empty() {
        return std::future::pending().await;
    }

    let (received, _position, _other_reads) = select_all(reads).await;
    received
}

async fn receive<G: Wire>(index: usize, wire: &mut Connection<G>) -> Received {
    let message = wire.receive().await.map(|message| message.map(<[u8]>::to_vec));
    Received { index, message }
}
