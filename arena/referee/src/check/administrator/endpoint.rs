//! Where an administrator can be reached: starting it, dialling its ports, or letting it dial ours.
//!
//! An administrator may seat everyone on one port, or give each seat the port after the last. A
//! *port index* counts from its first port, which has index 0.

use std::sync::Arc;
use std::time::Duration;

use futures_util::StreamExt;
use futures_util::future::BoxFuture;
use futures_util::stream::{self, BoxStream, FuturesUnordered, SelectAll};
use tokio::net::{TcpListener, TcpStream};
use tokio::time::{sleep, timeout};
use turnwire_wire::{Address, SocketError, accept, dial};

use crate::program::{
    GameFacts, Launch, OpenPorts, Process, Program, ProgramRole, dial_until_connected,
};
use crate::{ArenaError, PlayerSpec, RunContext};

/// The source of new connections to one administrator.
#[derive(Default)]
pub(super) struct Endpoint {
    /// The administrator, if we started it.
    pub process: Option<Process>,
    /// The connections that it makes to us.
    incoming: SelectAll<BoxStream<'static, TcpStream>>,
    /// For each port index, the addresses at which it may listen. Empty if it dials us.
    addresses: Vec<Vec<Address>>,
    /// Our dials that have yet to succeed.
    pending_dials: FuturesUnordered<BoxFuture<'static, NewConnection>>,
}

/// A connection that has just been made, by either end.
pub(super) struct NewConnection {
    pub stream: TcpStream,
    /// It is 0 for any connection that the administrator made.
    pub port_index: usize,
}

/// Why an administrator that should listen could not be dialled.
#[derive(Debug, thiserror::Error)]
pub(super) enum DialError {
    #[error("the port of its next seat is in use")]
    PortInUse,
    #[error(transparent)]
    Socket(#[from] SocketError),
    #[error("it did not listen on port {port} within {limit:?}")]
    TimedOut { port: u16, limit: Duration },
    #[error("it did not listen on port {port}")]
    ProcessFailed { port: u16 },
}

impl Endpoint {
    /// Starts the administrator if `spec` is a command, and listens if it will dial us. `port` and
    /// `title` are for one that we start: the port that it always uses, and the heading of its log.
    pub async fn open(
        spec: &PlayerSpec,
        port: Option<u16>,
        title: &str,
        game: GameFacts,
        context: &RunContext,
    ) -> Result<Self, ArenaError> {
        let mut endpoint = Self::default();
        match spec {
            PlayerSpec::Dial(first) => {
                for seat in 0..game.seat_count() {
                    endpoint.addresses.push(vec![first.clone().offset_port(seat as u16)]);
                }
            }
            PlayerSpec::Listen(first) => endpoint.listen(first, game.seat_count(), context).await?,
            PlayerSpec::Exec(command, dialler) => {
                let mut program = Program::new(command, *dialler, game);
                program.port = port;
                endpoint.start(&program, title, game.seat_count(), context).await?;
            }
            PlayerSpec::Engine(_) | PlayerSpec::Grpc(_) => {
                return Err(ArenaError::Usage(
                    "an administrator is tcp://, listen://, exec: or exec-listen:".to_owned(),
                ));
            }
        }
        Ok(endpoint)
    }

    /// Listens at `first`, and on the next port for each later seat, where that is free.
    async fn listen(
        &mut self,
        first: &Address,
        seat_count: usize,
        context: &RunContext,
    ) -> Result<(), SocketError> {
        let listener = context.listeners.get_or_open(first).await?;
        self.accept_from(listener);

        // Port 0 stands for any free port, so it has no next ports.
        if first.port == 0 {
            return Ok(());
        }
        for seat in 1..seat_count {
            let address = first.clone().offset_port(seat as u16);
            if let Ok(listener) = context.listeners.get_or_open(&address).await {
                self.accept_from(listener);
            }
        }
        Ok(())
    }

    fn accept_from(&mut self, listener: Arc<TcpListener>) {
        let streams = stream::unfold(listener, async |listener| {
            let (stream, _peer) = accept(&listener).await;
            Some((stream, listener))
        });
        self.incoming.push(streams.boxed());
    }

    async fn start(
        &mut self,
        program: &Program,
        title: &str,
        seat_count: usize,
        context: &RunContext,
    ) -> Result<(), ArenaError> {
        let fixed_ports = program.fixed_ports(ProgramRole::Administrator);
        let ports = OpenPorts::open(&fixed_ports, seat_count).await?;
        let first_port = ports.first_number();
        if program.dials_us {
            let streams = stream::unfold(ports, async |ports| {
                let stream = ports.accept().await;
                Some((stream, ports))
            });
            self.incoming.push(streams.boxed());
        } else {
            self.addresses = ports.release();
        }

        let launch = Launch {
            name: "administrator",
            title,
            seat_name: "",
            move_time: None,
            settings: &context.settings,
        };
        self.process = Some(program.spawn(&launch, first_port, &context.launcher)?);
        Ok(())
    }

    /// Whether the administrator makes the connections, and not we.
    pub fn dials_us(&self) -> bool {
        self.addresses.is_empty()
    }

    /// Dials one of its ports until it answers, for up to `limit`.
    pub async fn dial(
        &mut self,
        port_index: usize,
        limit: Duration,
    ) -> Result<NewConnection, DialError> {
        let addresses = self.addresses[port_index].clone();
        let first_address = addresses.first().ok_or(DialError::PortInUse)?;
        let port = first_address.port;

        let stream = match &mut self.process {
            None => dial(first_address, Some(limit)).await?,
            Some(process) => tokio::select! {
                biased;
                dialled = timeout(limit, dial_until_connected(addresses)) => {
                    dialled.map_err(|_| DialError::TimedOut { port, limit })?
                }
                () = process.wait_for_failure() => return Err(DialError::ProcessFailed { port }),
            },
        };
        Ok(NewConnection { stream, port_index })
    }

    /// Keeps dialling one of its ports, after `delay`. [`Self::next_connection`] drives the dial.
    pub fn dial_later(&mut self, port_index: usize, delay: Duration) {
        let addresses = self.addresses[port_index].clone();
        self.pending_dials.push(Box::pin(async move {
            if !delay.is_zero() {
                sleep(delay).await;
            }
            let stream = dial_until_connected(addresses).await;
            NewConnection { stream, port_index }
        }));
    }

    pub fn cancel_pending_dials(&mut self) {
        self.pending_dials.clear();
    }

    /// The next connection that either end makes. `None` if no more can come. Safe to cancel.
    pub async fn next_connection(&mut self) -> Option<NewConnection> {
        tokio::select! {
            biased;
            Some(stream) = self.incoming.next() => Some(NewConnection { stream, port_index: 0 }),
            Some(dialled) = self.pending_dials.next() => Some(dialled),
            else => None,
        }
    }
}
