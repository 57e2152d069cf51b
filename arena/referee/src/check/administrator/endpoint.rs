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
    Connector, GameFacts, Launch, Process, Program, ProgramRole, Running, StartFailure,
};
use crate::{ArenaError, PlayerSpec, RunContext};

/// The pause between attempts to dial a port.
const RETRY_INTERVAL: Duration = Duration::from_millis(10);

/// The source of new connections to one administrator.
#[derive(Default)]
pub(super) struct Endpoint {
    /// The connections that it makes to us.
    incoming: SelectAll<BoxStream<'static, TcpStream>>,
    /// For each port index, where it may listen. Empty if it dials us.
    targets: Vec<Target>,
    /// Our dials that have yet to succeed.
    pending_dials: FuturesUnordered<BoxFuture<'static, NewConnection>>,
    /// The administrator, if we started it. It is dropped last, which unlocks its ports.
    pub process: Option<Process>,
}

/// Where one of an administrator's ports is dialled.
#[derive(Clone)]
enum Target {
    /// Someone else has started it.
    Address(Address),
    /// We have started it.
    Program(Arc<Connector>),
}

impl Target {
    /// Dials again and again, until the administrator answers.
    async fn dial(&self, port_index: usize) -> TcpStream {
        let address = match self {
            Self::Program(connector) => return connector.dial(port_index).await,
            Self::Address(address) => address,
        };
        loop {
            if let Ok(stream) = dial(address, Some(Duration::ZERO)).await {
                return stream;
            }
            sleep(RETRY_INTERVAL).await;
        }
    }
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
                    endpoint.targets.push(Target::Address(first.clone().offset_port(seat as u16)));
                }
            }
            PlayerSpec::Listen(first) => endpoint.listen(first, game.seat_count(), context).await?,
            PlayerSpec::Exec(command, dialler) => {
                let mut program = Program::new(command, *dialler, game);
                program.port = port;
                endpoint.start(&program, title, game.seat_count(), context).await?;
            }
            PlayerSpec::Engine(_) | PlayerSpec::Grpc(_) | PlayerSpec::ExecGrpc(_) => {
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
        let launch = Launch {
            name: "administrator",
            title,
            seat_name: "",
            move_time: None,
            settings: &context.settings,
        };
        let started = program.start(&launch, ProgramRole::Administrator, &context.launcher).await;
        let Running { connector, process } = started.map_err(|failure| match failure {
            StartFailure::Folder(problem) => {
                ArenaError::Usage(format!("the administrator: {problem}"))
            }
            StartFailure::Arena(error) => error,
        })?;
        self.process = Some(process);

        if program.dials_us {
            let streams = stream::unfold(connector, async |connector| {
                let accepted = connector.accept().await;
                Some((accepted.stream, connector))
            });
            self.incoming.push(streams.boxed());
        } else {
            self.targets = vec![Target::Program(Arc::new(connector)); seat_count];
        }
        Ok(())
    }

    /// Whether the administrator makes the connections, and not we.
    pub fn dials_us(&self) -> bool {
        self.targets.is_empty()
    }

    /// Dials one of its ports until it answers, for up to `limit`.
    pub async fn dial(
        &mut self,
        port_index: usize,
        limit: Duration,
    ) -> Result<NewConnection, DialError> {
        let stream = match &self.targets[port_index] {
            Target::Address(address) => dial(address, Some(limit)).await?,
            Target::Program(connector) => {
                let port = connector.listening_port(port_index).ok_or(DialError::PortInUse)?;
                let process = self.process.as_ref().expect("a connector comes with its process");
                tokio::select! {
                    biased;
                    dialled = timeout(limit, connector.dial(port_index)) => {
                        dialled.map_err(|_| DialError::TimedOut { port, limit })?
                    }
                    () = process.wait_for_failure() => {
                        return Err(DialError::ProcessFailed { port });
                    }
                }
            }
        };
        Ok(NewConnection { stream, port_index })
    }

    /// Keeps dialling one of its ports, after `delay`. [`Self::next_connection`] drives the dial.
    pub fn dial_later(&mut self, port_index: usize, delay: Duration) {
        let target = self.targets[port_index].clone();
        self.pending_dials.push(Box::pin(async move {
            if !delay.is_zero() {
                sleep(delay).await;
            }
            let stream = target.dial(port_index).await;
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
