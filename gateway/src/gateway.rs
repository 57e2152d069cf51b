use std::convert::Infallible;
use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;

use tokio::net::{TcpListener, TcpStream};
use tokio::sync::Semaphore;
use tokio::time::timeout;
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;
use tracing::warn;
use turnwire_core::{Dialler, Form, Wire};
use turnwire_wire::{
    Address, Connection, ConnectionLimits, Conversation, ConversationError, PlayerOptions, accept,
    join_administrator, rejoin_until,
};

use crate::layers::SharedPlayer;
use crate::observer::GatewayObserver;
use crate::{GameMetrics, Watch};

/// An administrator speaks at once, so a peer that is silent for this long is probably a player.
const SUSPICIOUS_SILENCE: Duration = Duration::from_secs(3);
/// How many connections past the limit are told why, at one time. Any more are just closed.
const POLITE_REFUSALS: usize = 16;

/// What the gateways of one process share: room for connections, and the order to drain.
#[derive(Clone)]
pub struct Lifecycle {
    /// Once cancelled, no new game begins.
    pub drain: CancellationToken,
    connections: TaskTracker,
    room: Arc<Semaphore>,
    refusals: Arc<Semaphore>,
}

impl Lifecycle {
    /// Has room for `max_connections` at once.
    pub fn new(max_connections: usize) -> Self {
        let [room, refusals] =
            [max_connections, POLITE_REFUSALS].map(|permits| Arc::new(Semaphore::new(permits)));
        Self { drain: CancellationToken::new(), connections: TaskTracker::new(), room, refusals }
    }

    /// Stops accepting, and waits for the running games to end.
    pub async fn drained(&self) {
        self.drain.cancel();
        self.connections.close();
        self.connections.wait().await;
    }
}

/// Puts one game's player on the legacy wire, for any number of administrators.
pub struct Gateway<G: Wire> {
    /// Who answers.
    pub player: SharedPlayer<G>,
    /// How it is asked.
    pub options: PlayerOptions,
    /// What each connection may cost.
    pub limits: ConnectionLimits,
    /// Where to count.
    pub metrics: GameMetrics,
    /// Where to show the games.
    pub watch: Watch,
    /// When to stop.
    pub lifecycle: Lifecycle,
    /// What to log about a peer that connects and says nothing.
    pub silence_advice: String,
}

impl<G: Wire> Gateway<G> {
    /// Answers whoever dials `listener`, until the drain.
    pub fn listen(self: Arc<Self>, listener: TcpListener) {
        tokio::spawn(async move {
            while let Some((stream, peer)) =
                self.lifecycle.drain.run_until_cancelled(accept(&listener)).await
            {
                let Ok(place) = Arc::clone(&self.lifecycle.room).try_acquire_owned() else {
                    self.turn_away(stream, peer);
                    continue;
                };
                let gateway = Arc::clone(&self);
                self.lifecycle.connections.spawn(async move {
                    gateway.serve(stream, peer).await;
                    drop(place);
                });
            }
        });
    }

    /// Plays at the administrator at `address`, game after game, until the drain.
    pub fn join(self: Arc<Self>, address: Address) {
        self.lifecycle.connections.clone().spawn(async move {
            let drain = &self.lifecycle.drain;
            let join_and_play = async || {
                let joining = join_administrator(&address, None, self.limits);
                if let Some(Ok(connection)) = drain.run_until_cancelled(joining).await {
                    self.converse(connection, Dialler::Player, &address).await;
                }
                Ok::<(), Infallible>(())
            };
            let Ok(()) = rejoin_until(drain, &join_and_play).await;
        });
    }

    async fn serve(&self, stream: TcpStream, peer: SocketAddr) {
        let silence = || {
            self.lifecycle.drain.run_until_cancelled(timeout(SUSPICIOUS_SILENCE, async {
                stream.peek(&mut [0]).await
            }))
        };
        let has_time = self.limits.idle_time.is_none_or(|idle| idle > SUSPICIOUS_SILENCE);
        if G::TELLS_SEAT && has_time && matches!(silence().await, Some(Err(_))) {
            warn!(game = G::NAME, %peer, "the peer is silent. {}", self.silence_advice);
        }
        self.converse(Connection::new(stream, self.limits), Dialler::Administrator, &peer).await;
    }

    async fn converse(
        &self,
        connection: Connection<G>,
        dialler: Dialler,
        peer: &(dyn std::fmt::Display + Sync),
    ) {
        let observer =
            GatewayObserver::<G>::new(&self.metrics, &self.watch, peer, self.options.seat);
        let mut conversation = Conversation::new(connection, dialler, &self.options, observer);
        if let Err(ending) = conversation.run(&mut self.player.clone(), &self.lifecycle.drain).await
        {
            match ending {
                ConversationError::Wire(_) | ConversationError::HungUp(_) => {
                    self.metrics.refused_input.inc()
                }
                ConversationError::Player(_) => self.metrics.refused_unanswered.inc(),
            };
            warn!(game = G::NAME, game_id = %conversation.game_id(), %peer, cause = %ending, "closed a connection");
        }
    }

    fn turn_away(&self, stream: TcpStream, peer: SocketAddr) {
        const CAUSE: &str = "the gateway has all the connections that --max-connections allows";
        self.metrics.refused_full.inc();
        warn!(game = G::NAME, %peer, cause = CAUSE, "closed a connection");
        if let Ok(place) = Arc::clone(&self.lifecycle.refusals).try_acquire_owned() {
            let mut connection = Connection::<G>::new(stream, self.limits);
            let mut refusal = Vec::new();
            G::write_refusal(CAUSE, &mut refusal);
            self.options.form.or(Form::Spaced).apply::<G>(&mut refusal);
            tokio::spawn(async move {
                connection.close(&refusal).await;
                drop(place);
            });
        }
    }
}
