//! Reaches the players that someone else has started, and keeps their connections between games.

use std::sync::Arc;
use std::time::{Duration, Instant};

use futures_util::FutureExt;
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::{Mutex, MutexGuard};
use tokio::time::{sleep, timeout};
use turnwire_core::{Answer, Call, Dialler, Fault, Form, Player, Question, Wire};
use turnwire_proto::{GrpcPlayer, Rpc};
use turnwire_sandbox::{Socket, is_started_by_us};
use turnwire_wire::{Address, ProxyPlayer, accept, dial};

/// How long we wait for a program to dial us the first time. A person may have to start it by hand.
const FIRST_DIAL_TIMEOUT: Duration = Duration::from_secs(120);
/// How long we wait for a player that was absent last time. It is short, so that a match goes on.
const ABSENT_PLAYER_TIMEOUT: Duration = Duration::from_millis(100);
/// The pause between pings of a strategy service that is not up yet.
const PING_INTERVAL: Duration = Duration::from_millis(100);

/// A legacy program that someone else started.
pub(super) enum Remote {
    /// It listens at this address, and we dial it.
    Listens(Address),
    /// It dials this listener of ours.
    Dials(Arc<TcpListener>),
    /// It dialled one of our standing tables, and has only that connection.
    Guest,
}

/// What is kept from one game to the next, for a remote program or a strategy service.
pub(super) struct ConnectionState<G: Wire> {
    /// A remote program's connection, while it is open.
    proxy: Option<ProxyPlayer<G>>,
    last_attempt: LastAttempt,
}

/// How our latest attempt to reach a player went.
#[derive(Clone, Copy)]
enum LastAttempt {
    NotMade,
    Succeeded,
    Failed,
}

/// One game's use of a remote program's connection. No other game can use it meanwhile.
pub(super) struct RemoteConnection<'a, G: Wire> {
    remote: &'a Remote,
    state: MutexGuard<'a, ConnectionState<G>>,
    /// Whether it is left from an earlier game, and has not been used in this one yet.
    is_from_earlier_game: bool,
    /// Whether it must be closed after this game.
    is_broken: bool,
}

impl LastAttempt {
    fn from_success(has_succeeded: bool) -> Self {
        if has_succeeded { Self::Succeeded } else { Self::Failed }
    }

    /// How long the next attempt may take, if a player normally gets `startup`.
    fn next_timeout(self, startup: Duration) -> Duration {
        match self {
            Self::NotMade | Self::Succeeded => startup,
            Self::Failed => ABSENT_PLAYER_TIMEOUT,
        }
    }
}

impl Remote {
    /// Dials the program, or waits for it to dial.
    async fn open_stream(
        &self,
        last_attempt: LastAttempt,
        startup: Duration,
    ) -> Result<TcpStream, Fault> {
        match self {
            Self::Listens(address) => {
                let dialled = dial(address, Some(last_attempt.next_timeout(startup))).await;
                dialled.map_err(|error| Fault::Unreachable(error.to_string()))
            }
            Self::Dials(listener) => {
                let limit = match last_attempt {
                    LastAttempt::NotMade => startup.max(FIRST_DIAL_TIMEOUT),
                    _ => last_attempt.next_timeout(startup),
                };
                match timeout(limit, accept_unless_started(listener)).await {
                    Ok(stream) => Ok(stream),
                    Err(_) => Err(Fault::NoShow(format!("nobody dialled within {limit:?}"))),
                }
            }
            Self::Guest => Err(has_left()),
        }
    }

    fn dialler(&self) -> Dialler {
        match self {
            Self::Listens(_) => Dialler::Administrator,
            Self::Dials(_) | Self::Guest => Dialler::Player,
        }
    }
}

impl<G: Wire> ConnectionState<G> {
    /// The state before the first game. Only a guest has a connection by then.
    pub fn new(proxy: Option<ProxyPlayer<G>>) -> Self {
        Self { proxy, last_attempt: LastAttempt::NotMade }
    }

    async fn connect(&mut self, remote: &Remote, startup: Duration) -> Result<(), Fault> {
        let stream = remote.open_stream(self.last_attempt, startup).await;
        self.last_attempt = LastAttempt::from_success(stream.is_ok());
        self.proxy = Some(ProxyPlayer::new(stream?));
        Ok(())
    }

    /// Pings a strategy service until it answers, or until its time to start is over.
    pub async fn wait_for_service(
        &mut self,
        service: &GrpcPlayer<G>,
        startup: Duration,
    ) -> Result<(), Fault>
    where
        G: Rpc,
    {
        let began = Instant::now();
        let limit = self.last_attempt.next_timeout(startup);
        loop {
            // A service that is too busy for a ping is still there. The reply limit will judge it.
            let pinged = timeout(startup, service.ping()).await.unwrap_or(Ok(()));
            if pinged.is_ok() || began.elapsed() >= limit {
                self.last_attempt = LastAttempt::from_success(pinged.is_ok());
                return pinged;
            }
            sleep(PING_INTERVAL).await;
        }
    }
}

impl<'a, G: Wire> RemoteConnection<'a, G> {
    /// Waits until no other game uses the program. Then takes its connection, or makes a new one.
    pub async fn acquire(
        remote: &'a Remote,
        state: &'a Mutex<ConnectionState<G>>,
        startup: Duration,
    ) -> Result<Self, Fault> {
        let mut state = state.lock().await;

        // A guest's connection is new, and cannot be replaced.
        let is_guest = matches!(remote, Remote::Guest);
        if !is_guest && state.proxy.as_mut().is_some_and(has_hung_up) {
            state.proxy = None;
        }
        let is_from_earlier_game = !is_guest && state.proxy.is_some();

        if state.proxy.is_none() {
            state.connect(remote, startup).await?;
        }
        Ok(Self { remote, state, is_from_earlier_game, is_broken: false })
    }

    /// Asks in `form`. `startup` is how long the program gets if it has to connect again.
    pub async fn ask(
        &mut self,
        call: Call<G>,
        form: Form,
        startup: Duration,
    ) -> Result<Answer<G>, Fault> {
        let reply = self.ask_once(call.clone(), form).await;
        let may_reconnect =
            self.is_from_earlier_game && matches!(call.question, Question::Greet(_));
        self.is_from_earlier_game = false;

        match reply {
            // This may be a program that plays only one game on each connection.
            Err(fault) if may_reconnect => {
                self.state.proxy = None;
                if self.state.connect(self.remote, startup).await.is_err() {
                    return Err(fault);
                }
                self.ask_once(call, form).await
            }
            reply => reply,
        }
    }

    async fn ask_once(&mut self, call: Call<G>, form: Form) -> Result<Answer<G>, Fault> {
        let proxy = self.proxy().ok_or_else(has_left)?;
        proxy.form = form;
        proxy.ask(call).await
    }

    pub fn proxy(&mut self) -> Option<&mut ProxyPlayer<G>> {
        self.state.proxy.as_mut()
    }

    pub fn mark_broken(&mut self) {
        self.is_broken = true;
    }

    /// Lets the next game have the program. The connection stays open if that game can use it.
    pub fn release(mut self) {
        if self.is_broken || !G::keeps_connection(self.remote.dialler()) {
            self.state.proxy = None;
        }
    }
}

/// Whether a connection has become unusable since its last game.
fn has_hung_up<G: Wire>(proxy: &mut ProxyPlayer<G>) -> bool {
    // Between games, any whole message is as bad as the end of the stream.
    proxy.connection().receive().now_or_never().is_some()
}

/// The next connection that is not from a program that we have started for some other seat.
async fn accept_unless_started(listener: &TcpListener) -> TcpStream {
    loop {
        let (stream, theirs) = accept(listener).await;
        let Ok(ours) = stream.local_addr() else { continue };
        if !is_started_by_us(Socket::Peer { ours, theirs }) {
            return stream;
        }
    }
}

fn has_left() -> Fault {
    Fault::Disconnected("it has left".to_owned())
}
