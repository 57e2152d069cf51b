use std::sync::Arc;
use std::time::Duration;

use futures_util::FutureExt;
use futures_util::future::select_all;
use parking_lot::Mutex;
use rand::seq::SliceRandom;
use tokio::net::TcpListener;
use tokio::runtime::Handle;
use tokio::sync::Semaphore;
use tokio::time::{Instant, timeout_at};
use tracing::{error, info};
use turnwire_core::{Engine, Wire};
use turnwire_gateway::{Proxy, accept};
use turnwire_proto::Rpc;

use crate::referee::{Fixture, game_seed, play};
use crate::{Entrant, Store, Venue};

/// Each game has a thread. Further guests wait until one ends.
const MOST_GAMES: usize = 64;

/// An engine, and its name in results.
pub type House<G> = (String, Arc<dyn Engine<G>>);

/// Standing tables of one game: a legacy player that dials in is given a game.
pub struct Tables<G: Wire> {
    /// Who fills the seats that no guest takes.
    pub house: House<G>,
    /// The house's time to think.
    pub move_time: Option<Duration>,
    /// How many guests a table waits for.
    pub guests: usize,
    /// How long its first guest waits for the others.
    pub patience: Duration,
    /// The terms of every game.
    pub venue: Arc<Venue>,
    /// Where they are kept.
    pub store: Arc<Mutex<Store>>,
}

/// A player that waits, and the seat that it will assume.
struct Guest<G: Wire> {
    proxy: Proxy<G>,
    seat: Option<usize>,
}

impl<G: Wire + Rpc> Tables<G> {
    /// Seats whoever dials, until the venue stops. If no message tells a player its seat, there is
    /// a listener for each seat.
    pub async fn serve(self, listeners: Vec<TcpListener>) {
        let (tables, room) = (Arc::new(self), Arc::new(Semaphore::new(MOST_GAMES)));
        let seating = async {
            while let Ok(permit) = Arc::clone(&room).acquire_owned().await {
                let (guests, tables, runtime) =
                    (tables.gather(&listeners).await, Arc::clone(&tables), Handle::current());
                tokio::task::spawn_blocking(move || {
                    runtime.block_on(tables.venue.stop.run_until_cancelled(tables.host(guests)));
                    drop(permit);
                });
            }
        };
        tables.venue.stop.run_until_cancelled(seating).await;
        _ = room.acquire_many(MOST_GAMES as u32).await;
    }

    async fn gather(&self, listeners: &[TcpListener]) -> Vec<Guest<G>> {
        let (mut guests, mut since) = (Vec::<Guest<G>>::new(), Instant::now());
        while guests.len() < self.guests.clamp(1, G::SEATS.len()) {
            let free = listeners
                .iter()
                .enumerate()
                .filter(|&(seat, _)| guests.iter().all(|guest| guest.seat != Some(seat)));
            let arrival = select_all(free.map(|(seat, listener)| {
                accept(listener).map(move |(stream, _)| (seat, stream)).boxed()
            }));
            let arrival = if guests.is_empty() {
                Ok(arrival.await)
            } else {
                timeout_at(since + self.patience, arrival).await
            };
            // Those who gave up waiting take no seat.
            guests.retain_mut(|guest| {
                !matches!(guest.proxy.connection().peek().now_or_never(), Some(Ok([]) | Err(_)))
            });
            match arrival {
                Ok(((seat, stream), ..)) => {
                    since = if guests.is_empty() { Instant::now() } else { since };
                    guests.push(Guest {
                        proxy: Proxy::new(stream),
                        seat: Some(seat).filter(|_| !G::TELLS_SEAT),
                    });
                }
                Err(_) if guests.is_empty() => {}
                Err(_) => break,
            }
        }
        guests
    }

    async fn host(&self, guests: Vec<Guest<G>>) {
        let mut house = Entrant::engine(&self.house.0, Arc::clone(&self.house.1));
        house.move_time = self.move_time;
        let (mut entrants, mut players) = (vec![house], vec![Some(0); G::SEATS.len()]);
        let mut drawn: Vec<usize> = (0..players.len()).collect();
        drawn.shuffle(&mut rand::rng());
        for (guest, drawn) in guests.into_iter().zip(drawn) {
            players[guest.seat.unwrap_or(drawn)] = Some(entrants.len());
            entrants.push(Entrant::guest(guest.proxy));
        }
        let fixture = Fixture {
            label: String::new(),
            players,
            seed: game_seed(rand::random(), 0),
            engine_seed: rand::random(),
        };
        match play(&entrants, &fixture, &self.venue)
            .await
            .and_then(|record| Ok((self.store.lock().add(&record)?, record)))
        {
            Ok((number, record)) => {
                for seat in &record.seats {
                    let forfeit = seat.forfeit.as_ref().map(|forfeit| forfeit.reason.as_str());
                    info!(game = G::NAME, number, seat = seat.seat, player = seat.player, result = %seat.score, forfeit, "a table's game is over");
                }
            }
            Err(error) => error!(game = G::NAME, %error, "a table's game was not kept"),
        }
    }
}
