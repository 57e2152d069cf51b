//! Gathers players as they arrive, and starts a game whenever a table is ready.

use std::sync::Arc;

use futures_util::FutureExt;
use futures_util::future::{OptionFuture, select_all};
use tokio::net::TcpListener;
use tokio::sync::{Semaphore, mpsc};
use tokio::time::{Instant, sleep_until};
use turnwire_core::Wire;
use turnwire_proto::Rpc;
use turnwire_wire::{ProxyPlayer, accept, other_connections};

use crate::lineup::{Guest, Lineup, WaitingPerson};
use crate::plan::{GamePlan, Opponent};
use crate::tables::StandingTables;

/// Each game has a thread. Further guests wait until a game ends.
const MAX_GAMES: usize = 64;
/// A guest has its connection, and a second handle by which we see it leave.
const FILES_PER_GUEST: usize = 2;

/// Something that happens while a table waits for its players.
enum Event<G: Wire> {
    PersonArrived(WaitingPerson<G>),
    PersonLeft,
    GuestArrived(Guest<G>),
    WaitExpired,
}

impl<G: Wire + Rpc> StandingTables<G> {
    /// Gives a game to each program that dials `listeners`, together with one of `people` if any
    /// waits. Returns when the context has stopped.
    ///
    /// If no message of the game tells a player its seat, there is a listener for each seat.
    pub async fn serve(
        self: Arc<Self>,
        listeners: Vec<TcpListener>,
        mut people: mpsc::Receiver<WaitingPerson<G>>,
    ) {
        let files_per_game = FILES_PER_GUEST * self.wanted_players();
        let max_games = other_connections(MAX_GAMES * files_per_game).div_ceil(files_per_game);
        let game_slots = Arc::new(Semaphore::new(max_games));
        let start_games = async {
            while let Ok(slot) = Arc::clone(&game_slots).acquire_owned().await {
                let lineup = self.gather(&listeners, &mut people).await;
                let plan = GamePlan::against(Opponent::Engine(self.engine.clone()));
                Arc::clone(&self).spawn_game(lineup, plan, Some(slot));
            }
        };
        self.context.stop.run_until_cancelled(start_games).await;
    }

    fn wanted_players(&self) -> usize {
        self.guests.clamp(1, G::SEATS.len())
    }

    /// Waits for enough players, or until the first guest has waited long enough. The result has
    /// at least one guest.
    async fn gather(
        &self,
        listeners: &[TcpListener],
        people: &mut mpsc::Receiver<WaitingPerson<G>>,
    ) -> Lineup<G> {
        let mut lineup = Lineup { guests: Vec::new(), person: None };
        let mut first_guest_arrived = Instant::now();

        while lineup.guests.is_empty() || lineup.player_count() < self.wanted_players() {
            let deadline = first_guest_arrived + self.guest_wait;
            let event = next_event(&mut lineup, listeners, people, deadline).await;
            lineup.remove_disconnected_guests();

            match event {
                Event::PersonArrived(person) => lineup.person = Some(person),
                Event::PersonLeft => lineup.person = None,
                Event::GuestArrived(guest) => {
                    if lineup.guests.is_empty() {
                        first_guest_arrived = Instant::now();
                    }
                    lineup.guests.push(guest);
                }
                Event::WaitExpired if lineup.guests.is_empty() => {}
                Event::WaitExpired => break,
            }
        }
        lineup
    }
}

/// Waits for the next event. The `deadline` counts only while a guest is waiting.
async fn next_event<G: Wire>(
    lineup: &mut Lineup<G>,
    listeners: &[TcpListener],
    people: &mut mpsc::Receiver<WaitingPerson<G>>,
    deadline: Instant,
) -> Event<G> {
    let has_person = lineup.person.is_some();
    let has_guest = !lineup.guests.is_empty();
    let person_gone =
        OptionFuture::from(lineup.person.as_ref().map(WaitingPerson::wait_until_gone));

    let mut accepts = Vec::new();
    for (seat, listener) in listeners.iter().enumerate() {
        if !lineup.is_required_by_guest(seat) {
            accepts.push(accept_guest(listener, seat).boxed());
        }
    }

    tokio::select! {
        biased;
        Some(person) = people.recv(), if !has_person => Event::PersonArrived(person),
        Some(()) = person_gone => Event::PersonLeft,
        (guest, ..) = select_all(accepts) => Event::GuestArrived(guest),
        () = sleep_until(deadline), if has_guest => Event::WaitExpired,
    }
}

async fn accept_guest<G: Wire>(listener: &TcpListener, seat: usize) -> Guest<G> {
    let (stream, peer) = accept(listener).await;
    let required_seat = if G::TELLS_SEAT { None } else { Some(seat) };
    Guest { proxy: ProxyPlayer::new(stream), address: peer.ip(), required_seat }
}
