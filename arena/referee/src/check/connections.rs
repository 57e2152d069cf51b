//! Our connections to an administrator. It may seat everyone on one port, or give each seat the
//! port after the last.

use std::sync::Arc;
use std::time::Duration;

use futures_util::future::{BoxFuture, select_all};
use futures_util::stream::{self, BoxStream, FuturesUnordered, SelectAll};
use futures_util::{FutureExt, StreamExt};
use tokio::net::TcpStream;
use tokio::time::{sleep, timeout};
use turnwire_core::{Dialler, Form, Session, Wire};
use turnwire_wire::{Address, Connection, ConnectionLimits, LocalPort, WireError, accept, dial};

use crate::entrant::{Launch, Process, Program, accept_any, dial_until_up, open_ports, release};
use crate::{ArenaError, PlayerSpec, RunContext};

/// How long an administrator may leave seats empty before we look for them on the next ports.
const ONE_PORT_PATIENCE: Duration = Duration::from_millis(500);
/// How often to ask the system for a free port whose next ports are free too.
const PORT_TRIES: usize = 20;

/// An administrator, and our connections to it.
pub(super) struct AdministratorConnections<G: Wire> {
    /// By the order in which they were made. One that has closed is `None`.
    pub seats: Vec<Option<Seat<G>>>,
    /// The administrator, if we started it.
    pub process: Option<Process>,
    /// The connections that it makes to us.
    arrivals: SelectAll<BoxStream<'static, TcpStream>>,
    /// Where it may listen: for its first port and for each of the next, the addresses to try.
    ports: Vec<Vec<Address>>,
    /// Dials that have yet to succeed, each with its index in `ports`.
    dials: FuturesUnordered<BoxFuture<'static, (usize, TcpStream)>>,
    /// Whether it has spoken on a port after its first.
    has_port_for_each_seat: bool,
}

pub(super) struct Seat<G: Wire> {
    pub connection: Connection<G>,
    pub session: G::Session,
    /// The form of its latest message that showed one.
    pub form: Form,
    /// Its index in the site's ports.
    port: usize,
}

/// What happens on the connection with this index.
pub(super) enum Event {
    Opened(usize),
    Message(usize, Result<Vec<u8>, WireError>),
    /// The last one has closed.
    Deserted,
}

impl<G: Wire> AdministratorConnections<G> {
    /// Starts the administrator if `spec` says how, and listens if it will dial.
    pub async fn open(
        spec: &PlayerSpec,
        port: Option<u16>,
        title: &str,
        context: &RunContext,
    ) -> Result<Self, ArenaError> {
        let mut site = Self {
            seats: Vec::new(),
            process: None,
            arrivals: SelectAll::new(),
            ports: Vec::new(),
            dials: FuturesUnordered::new(),
            has_port_for_each_seat: false,
        };
        match spec {
            PlayerSpec::Dial(first) => {
                site.ports = (0..G::SEATS.len())
                    .map(|seat| vec![first.clone().offset_port(seat as u16)])
                    .collect();
            }
            PlayerSpec::Listen(first) => site.listen(first, context).await?,
            PlayerSpec::Exec(command, dialler) => {
                let mut program = Program::new(command, *dialler);
                program.port = port;
                site.start(&program, title, context).await?;
            }
            PlayerSpec::Engine(_) | PlayerSpec::Grpc(_) => {
                return Err(ArenaError::Usage(
                    "an administrator is tcp://, listen://, exec: or exec-listen:".to_owned(),
                ));
            }
        }
        Ok(site)
    }

    async fn listen(&mut self, first: &Address, context: &RunContext) -> Result<(), ArenaError> {
        let mut listeners = vec![context.listener(first).await?];
        for seat in (1..G::SEATS.len()).filter(|_| first.port != 0) {
            listeners.extend(context.listener(&first.clone().offset_port(seat as u16)).await);
        }
        for listener in listeners {
            let next = async |listener: Arc<_>| Some((accept(&listener).await.0, listener));
            self.arrivals.push(stream::unfold(listener, next).boxed());
        }
        Ok(())
    }

    async fn start(
        &mut self,
        program: &Program,
        title: &str,
        context: &RunContext,
    ) -> Result<(), ArenaError> {
        // The address file says where an administrator listens. It may also ignore that file.
        let configured = if program.dials { None } else { program.configured_port::<G>() };
        let fixed = Vec::from_iter(configured.into_iter().chain(program.fixed_port::<G>(0)));
        let ports = open_a_port_for_each_seat(&fixed, G::SEATS.len()).await?;
        let first = ports[0][0].number();
        if program.dials {
            let ports = Vec::from_iter(ports.into_iter().flatten());
            let next = async |ports: Vec<LocalPort>| Some((accept_any(&ports).await, ports));
            self.arrivals.push(stream::unfold(ports, next).boxed());
        } else {
            self.ports = ports.into_iter().map(release).collect();
        }
        let launch = Launch { name: "administrator", title, role: "", move_time: None };
        self.process = Some(program.spawn::<G>(&launch, first, context)?);
        Ok(())
    }

    /// Dials each seat of an administrator that listens. The error says why it could not be reached.
    pub async fn take_seats(&mut self, startup: Duration) -> Result<(), String> {
        if self.ports.is_empty() {
            return Ok(());
        }
        self.reach(0, startup).await?;
        for seat in 1..G::SEATS.len() {
            if G::PORTS[seat] != G::PORTS[0] {
                self.reach(seat, startup).await?;
            } else {
                self.dial_later(0, Duration::ZERO);
                self.dial_later(seat, ONE_PORT_PATIENCE);
            }
        }
        Ok(())
    }

    async fn reach(&mut self, port: usize, patience: Duration) -> Result<(), String> {
        let addresses = self.ports[port].clone();
        let address = addresses.first().cloned().ok_or("the port of its next seat is in use")?;
        let stream = match &mut self.process {
            None => dial(&address, Some(patience)).await.map_err(|error| error.to_string())?,
            Some(process) => {
                let problem = format!("it did not listen on port {}", address.port);
                tokio::select! {
                    biased;
                    dialled = timeout(patience, dial_until_up(addresses)) => {
                        dialled.map_err(|_| format!("{problem} within {patience:?}"))?
                    }
                    () = process.fails() => return Err(problem),
                }
            }
        };
        self.add(port, stream);
        Ok(())
    }

    fn dial_later(&mut self, port: usize, delay: Duration) {
        let addresses = self.ports[port].clone();
        self.dials.push(Box::pin(async move {
            if !delay.is_zero() {
                sleep(delay).await;
            }
            (port, dial_until_up(addresses).await)
        }));
    }

    /// Learns that a connection has brought a valid message.
    pub fn confirm(&mut self, index: usize) {
        self.has_port_for_each_seat |= self.is_guess(index);
    }

    /// Whether a connection is to a next port, on which some other program may be listening.
    pub fn is_guess(&self, index: usize) -> bool {
        let port = self.seats[index].as_ref().map_or(0, |seat| seat.port);
        !self.has_port_for_each_seat && G::PORTS[port] == G::PORTS[0] && port > 0
    }

    /// Stops looking for seats on the next ports, once a game has done without them.
    pub fn stop_guessing(&mut self) {
        if self.has_port_for_each_seat {
            return;
        }
        self.dials.clear();
        for index in 0..self.seats.len() {
            if self.is_guess(index) {
                self.seats[index] = None;
            }
        }
    }

    fn add(&mut self, port: usize, stream: TcpStream) -> usize {
        let session = G::Session::new(Dialler::Player, self.seats.len() % G::SEATS.len());
        let connection = Connection::new(stream, ConnectionLimits::UNTIMED);
        self.seats.push(Some(Seat { connection, session, form: Form::Spaced, port }));
        self.seats.len() - 1
    }

    /// Our spare connections to its first port wait in its queue, and it will take each for a game.
    /// So an administrator that goes on running is offered its other seats again.
    fn close(&mut self, index: usize) {
        let Some(Seat { port, connection, .. }) = self.seats[index].take() else { return };
        connection.reset();
        let is_empty = self.seats.iter().flatten().all(|seat| seat.port != port);
        if self.has_port_for_each_seat && is_empty {
            self.dial_later(port, Duration::ZERO);
        }
    }

    /// Safe to cancel.
    pub async fn next(&mut self) -> Event {
        loop {
            let open = self
                .seats
                .iter_mut()
                .enumerate()
                .filter_map(|(index, seat)| Some((index, seat.as_mut()?)));
            let mut reads: Vec<_> = open
                .map(|(index, seat)| {
                    seat.connection
                        .receive()
                        .map(move |read| (index, read.map(|message| message.map(<[u8]>::to_vec))))
                        .boxed()
                })
                .collect();
            reads.push(std::future::pending().boxed());
            let read = tokio::select! {
                biased;
                read = select_all(reads).map(|(read, ..)| read) => Ok(read),
                Some(stream) = self.arrivals.next() => Err((0, stream)),
                Some(dialled) = self.dials.next() => Err(dialled),
            };
            match read {
                Err((port, stream)) => return Event::Opened(self.add(port, stream)),
                Ok((index, Ok(Some(message)))) => return Event::Message(index, Ok(message)),
                Ok((index, Ok(None) | Err(WireError::Io(_)))) => self.close(index),
                Ok((index, Err(error))) => return Event::Message(index, Err(error)),
            }
            let may_go_on = self.has_port_for_each_seat && self.process.is_none();
            if self.seats.iter().all(Option::is_none) && !may_go_on {
                return Event::Deserted;
            }
        }
    }
}

/// For the first seat, the `fixed` ports or a free one. For each later seat, the next port if that
/// is free.
async fn open_a_port_for_each_seat(
    fixed: &[u16],
    seats: usize,
) -> Result<Vec<Vec<LocalPort>>, ArenaError> {
    let mut tries = 1;
    loop {
        let mut ports = vec![open_ports(fixed).await?];
        let first = ports[0][0].number();
        for seat in 1..seats {
            ports.push(Vec::from_iter(LocalPort::open(first.saturating_add(seat as u16)).await));
        }
        if !fixed.is_empty() || tries == PORT_TRIES || ports.iter().all(|port| !port.is_empty()) {
            return Ok(ports);
        }
        tries += 1;
    }
}
