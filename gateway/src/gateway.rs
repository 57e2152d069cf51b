//! Accepts or dials administrators, and runs a conversation with each.

use std::convert::Infallible;
use std::fmt::Display;
use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;

use tokio::net::{TcpListener, TcpStream};
use tokio::time::timeout;
use tracing::warn;
use turnwire_core::{Dialler, Form, Wire};
use turnwire_wire::{
    Address, Connection, ConnectionLimits, Conversation, ConversationError, PlayerOptions, accept,
    join_administrator, rejoin_until,
};

use crate::layers::SharedPlayer;
use crate::observer::GatewayObserver;
use crate::{GameMetrics, Lifecycle, Watch};

/// An administrator speaks at once, so a peer that is silent for this long is probably a player.
const SILENCE_WARNING_DELAY: Duration = Duration::from_secs(3);

/// Plays one game in its legacy protocol, for any number of administrators.
pub struct Gateway<G: Wire> {
    /// The player that answers every administrator.
    pub player: SharedPlayer<G>,
    /// The player's name, seat and time to think.
    pub options: PlayerOptions,
    /// The limits on each connection.
    pub limits: ConnectionLimits,
    /// Counts the open games and the refused connections.
    pub metrics: GameMetrics,
    /// Reports the games to watchers.
    pub watch: Watch,
    /// Limits the number of connections, and says when to stop.
    pub lifecycle: Lifecycle,
    /// What to log about a peer that connects and says nothing.
    pub silence_advice: String,
}

impl<G: Wire> Gateway<G> {
    /// Starts a task that answers whoever dials `listener`, until the gateway drains.
    pub fn listen(self: Arc<Self>, listener: TcpListener) {
        tokio::spawn(async move {
            let drain = &self.lifecycle.drain;
            while let Some((stream, peer)) = drain.run_until_cancelled(accept(&listener)).await {
                self.serve_or_refuse(stream, peer);
            }
        });
    }

    /// Starts a task that dials the administrator at `address` and plays there, game after game,
    /// until the gateway drains.
    pub fn join(self: Arc<Self>, address: Address) {
        let tasks = self.lifecycle.tasks.clone();
        tasks.spawn(async move {
            let Ok(()) = rejoin_until(&self.lifecycle.drain, || self.join_once(&address)).await;
        });
    }

    /// Dials `address`, and plays until that connection ends. A failure is only logged, so that the
    /// gateway goes on to the next game.
    async fn join_once(&self, address: &Address) -> Result<(), Infallible> {
        let joining = join_administrator(address, None, self.limits);
        if let Some(Ok(connection)) = self.lifecycle.drain.run_until_cancelled(joining).await {
            self.converse(connection, Dialler::Player, address).await;
        }
        Ok(())
    }

    /// Starts a task for a new connection, unless there are too many.
    fn serve_or_refuse(self: &Arc<Self>, stream: TcpStream, peer: SocketAddr) {
        let Ok(permit) = Arc::clone(&self.lifecycle.connection_permits).try_acquire_owned() else {
            self.refuse(stream, peer);
            return;
        };
        let gateway = Arc::clone(self);
        self.lifecycle.tasks.spawn(async move {
            gateway.serve(stream, peer).await;
            drop(permit);
        });
    }

    async fn serve(&self, stream: TcpStream, peer: SocketAddr) {
        if self.is_unexpectedly_silent(&stream).await {
            warn!(game = G::NAME, %peer, "the peer is silent. {}", self.silence_advice);
        }
        self.converse(Connection::new(stream, self.limits), Dialler::Administrator, &peer).await;
    }

    /// Waits for the peer's first byte, and says whether it should have come by now.
    async fn is_unexpectedly_silent(&self, stream: &TcpStream) -> bool {
        // An administrator that tells the player its seat is the first to speak.
        let peer_speaks_first = G::TELLS_SEAT;
        let times_out_sooner =
            self.limits.idle_time.is_some_and(|idle_time| idle_time <= SILENCE_WARNING_DELAY);
        if !peer_speaks_first || times_out_sooner {
            return false;
        }

        let mut first_byte = [0];
        let peeking = timeout(SILENCE_WARNING_DELAY, stream.peek(&mut first_byte));
        let peeked = self.lifecycle.drain.run_until_cancelled(peeking).await;
        matches!(peeked, Some(Err(_timed_out)))
    }

    /// Answers one administrator until its connection ends, and reports any error.
    async fn converse(
        &self,
        connection: Connection<G>,
        dialler: Dialler,
        peer: &(dyn Display + Sync),
    ) {
        let observer = GatewayObserver::new(&self.metrics, &self.watch, peer, self.options.seat);
        let mut conversation = Conversation::new(connection, dialler, &self.options, observer);
        let mut player = self.player.clone();
        let Err(cause) = conversation.run(&mut player, &self.lifecycle.drain).await else { return };

        let refusals = match cause {
            ConversationError::Wire(_) | ConversationError::HungUp(_) => {
                &self.metrics.refused_input
            }
            ConversationError::Player(_) => &self.metrics.refused_unanswered,
        };
        refusals.inc();
        let game_id = conversation.game_id();
        warn!(game = G::NAME, %game_id, %peer, %cause, "closed a connection");
    }

    /// Closes a connection that is over the limit, and if possible tells the peer why.
    fn refuse(&self, stream: TcpStream, peer: SocketAddr) {
        const CAUSE: &str = "the gateway has all the connections that --max-connections allows";
        self.metrics.refused_full.inc();
        warn!(game = G::NAME, %peer, cause = CAUSE, "closed a connection");

        let Ok(permit) = Arc::clone(&self.lifecycle.refusal_permits).try_acquire_owned() else {
            return;
        };
        let mut refusal = Vec::new();
        G::write_refusal(CAUSE, &mut refusal);
        self.options.form.or(Form::Spaced).apply::<G>(&mut refusal);

        let mut connection = Connection::<G>::new(stream, self.limits);
        tokio::spawn(async move {
            connection.close(&refusal).await;
            drop(permit);
        });
    }
}
