//! The players that wait for a game at a table.

use std::net::IpAddr;
use std::sync::Arc;

use futures_util::FutureExt;
use tokio::time::{Instant, timeout_at};
use turnwire_core::Wire;
use turnwire_wire::ProxyPlayer;

use crate::human::{HumanPlayer, PERSON_TIMEOUT};
use crate::live::LiveGameWriter;

/// Those who will play at one table. An engine takes the other seats.
pub(crate) struct Lineup<G: Wire> {
    pub guests: Vec<Guest<G>>,
    pub person: Option<WaitingPerson<G>>,
}

/// A legacy player that has dialled in.
pub(crate) struct Guest<G: Wire> {
    pub proxy: ProxyPlayer<G>,
    pub address: IpAddr,
    /// The seat that it assumes from the port that it dialled, if no message can tell it another.
    pub required_seat: Option<usize>,
}

/// A person at the web page who has asked for a game.
pub struct WaitingPerson<G: Wire> {
    pub(crate) player: Arc<HumanPlayer<G>>,
    pub(crate) preferred_seat: usize,
    pub(crate) writer: LiveGameWriter,
    arrived: Instant,
}

impl<G: Wire> Lineup<G> {
    pub fn player_count(&self) -> usize {
        self.guests.len() + usize::from(self.person.is_some())
    }

    pub fn is_required_by_guest(&self, seat: usize) -> bool {
        self.guests.iter().any(|guest| guest.required_seat == Some(seat))
    }

    pub fn remove_disconnected_guests(&mut self) {
        self.guests.retain_mut(|guest| guest.check_connected());
    }
}

impl<G: Wire> Guest<G> {
    /// Waits until the guest sends something or disconnects, and returns whether it disconnected.
    /// What it sent stays unread.
    pub async fn disconnects_before_sending(&mut self) -> bool {
        matches!(self.proxy.connection().peek().await, Ok([]) | Err(_))
    }

    /// Whether the guest is still connected, as far as can be told without waiting.
    fn check_connected(&mut self) -> bool {
        self.disconnects_before_sending().now_or_never() != Some(true)
    }
}

impl<G: Wire> WaitingPerson<G> {
    /// A person who gets `preferred_seat` unless a guest requires it. The game goes to `writer`.
    pub fn new(player: Arc<HumanPlayer<G>>, preferred_seat: usize, writer: LiveGameWriter) -> Self {
        Self { player, preferred_seat, writer, arrived: Instant::now() }
    }

    /// Returns when the person resigns or has waited too long.
    pub(crate) async fn wait_until_gone(&self) {
        _ = timeout_at(self.arrived + PERSON_TIMEOUT, self.player.wait_for_resignation()).await;
    }
}
