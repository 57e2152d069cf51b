use std::net::IpAddr;
use std::sync::Arc;
use std::time::Duration;

use futures_util::FutureExt;
use futures_util::future::{OptionFuture, select_all};
use parking_lot::Mutex;
use rand::seq::SliceRandom;
use tokio::net::TcpListener;
use tokio::runtime::Handle;
use tokio::sync::{Semaphore, mpsc};
use tokio::time::{Instant, sleep_until, timeout};
use tracing::{error, info};
use turnwire_core::{FormSetting, NamedEngine, Wire};
use turnwire_proto::Rpc;
use turnwire_referee::{
    Entrant, FormSearch, GameObserver, RunContext, ScheduledGame, game_seed, play,
};
use turnwire_store::Store;
use turnwire_wire::{ProxyPlayer, accept};

use crate::human::{HumanPlayer, PERSON_PATIENCE};
use crate::live::LiveGameWriter;
use crate::{GuestForms, LiveGames};

/// Each game has a thread. Further guests wait until one ends.
const MOST_GAMES: usize = 64;
/// A connection that closes this soon only wanted to know that the port is open.
const PORT_PROBE: Duration = Duration::from_millis(20);

/// Standing tables of one game: a legacy player that dials in is given a game.
pub struct StandingTables<G: Wire> {
    /// Who fills the seats that no guest takes.
    pub house: NamedEngine<G>,
    /// The house's time to think.
    pub move_time: Option<Duration>,
    /// How many guests a table waits for.
    pub guests: usize,
    /// How long its first guest waits for the others.
    pub patience: Duration,
    /// The settings of every game.
    pub context: Arc<RunContext>,
    /// Where they are shown while they are played.
    pub live: Arc<LiveGames>,
    /// Where they are kept.
    pub store: Arc<Mutex<Store>>,
    /// What is known of the forms that guests read.
    pub forms: Arc<GuestForms>,
}

/// A player that waits, and the seat that it will assume.
pub struct Guest<G: Wire> {
    proxy: ProxyPlayer<G>,
    address: IpAddr,
    seat: Option<usize>,
}

/// Someone at the web page, who takes `seat` unless a guest needs it.
pub struct Person<G: Wire> {
    pub human: Arc<HumanPlayer<G>>,
    pub seat: usize,
    pub broadcast: LiveGameWriter,
    pub since: Instant,
}

impl<G: Wire> Person<G> {
    async fn gives_up(&self) {
        self.human.resigned.run_until_cancelled(sleep_until(self.since + PERSON_PATIENCE)).await;
    }
}

/// Who has come to the next table.
pub struct TableLineup<G: Wire> {
    pub guests: Vec<Guest<G>>,
    pub person: Option<Person<G>>,
}

impl<G: Wire + Rpc> StandingTables<G> {
    /// Seats whoever dials, with one of `people` if any waits, until the context stops. If no message
    /// tells a player its seat, there is a listener for each seat.
    pub async fn serve(
        self: Arc<Self>,
        listeners: Vec<TcpListener>,
        mut people: mpsc::Receiver<Person<G>>,
    ) {
        let room = Arc::new(Semaphore::new(MOST_GAMES));
        let seating = async {
            while let Ok(permit) = Arc::clone(&room).acquire_owned().await {
                let party = self.gather(&listeners, &mut people).await;
                Arc::clone(&self).begin(party, self.house.clone(), permit);
            }
        };
        self.context.stop.run_until_cancelled(seating).await;
        _ = room.acquire_many(MOST_GAMES as u32).await;
    }

    /// Plays a game on a thread of its own, and holds `permit` until it is over.
    pub fn begin(
        self: Arc<Self>,
        party: TableLineup<G>,
        house: NamedEngine<G>,
        permit: impl Send + 'static,
    ) {
        let runtime = Handle::current();
        tokio::task::spawn_blocking(move || {
            runtime.block_on(self.context.stop.run_until_cancelled(self.host(party, house)));
            drop(permit);
        });
    }

    async fn gather(
        &self,
        listeners: &[TcpListener],
        people: &mut mpsc::Receiver<Person<G>>,
    ) -> TableLineup<G> {
        let mut guests = Vec::<Guest<G>>::new();
        let mut person = None::<Person<G>>;
        let mut since = Instant::now();
        let wanted = self.guests.clamp(1, G::SEATS.len());
        while guests.is_empty() || guests.len() + usize::from(person.is_some()) < wanted {
            let free = listeners
                .iter()
                .enumerate()
                .filter(|&(seat, _)| guests.iter().all(|guest| guest.seat != Some(seat)));
            let arrival = select_all(free.map(|(seat, listener)| {
                accept(listener).map(move |(stream, peer)| (seat, stream, peer)).boxed()
            }));
            let (mut newcomer, mut is_late) = (None, false);
            tokio::select! {
                biased;
                Some(waiting) = people.recv(), if person.is_none() => person = Some(waiting),
                Some(()) = OptionFuture::from(person.as_ref().map(Person::gives_up)) => person = None,
                (arrived, ..) = arrival => newcomer = Some(arrived),
                () = sleep_until(since + self.patience), if !guests.is_empty() => is_late = true,
            }
            // Those who gave up waiting take no seat.
            guests.retain_mut(|guest| {
                !matches!(guest.proxy.connection().peek().now_or_never(), Some(Ok([]) | Err(_)))
            });
            if let Some((seat, stream, peer)) = newcomer {
                since = if guests.is_empty() { Instant::now() } else { since };
                guests.push(Guest {
                    proxy: ProxyPlayer::new(stream),
                    address: peer.ip(),
                    seat: Some(seat).filter(|_| !G::TELLS_SEAT),
                });
            } else if is_late && !guests.is_empty() {
                break;
            }
        }
        TableLineup { guests, person }
    }

    async fn admit(&self, mut guest: Guest<G>) -> Entrant<G> {
        let form = self.forms.of(guest.address);
        let mut setting = self.context.settings.form;
        if G::HAS_FORMS && setting == FormSetting::Auto {
            // One that leaves before it is asked anything says nothing about the form.
            let peeked = timeout(PORT_PROBE, guest.proxy.connection().peek()).await;
            if matches!(peeked, Ok(Ok([]) | Err(_))) {
                setting = FormSetting::Fixed(form);
            }
        }
        // At once, since it may dial again while the others still play its game.
        let forms = Arc::clone(&self.forms);
        let remember = move |form| forms.remember(guest.address, form);
        Entrant::guest(guest.proxy, FormSearch::new::<G>(setting, form).on_switch(remember))
    }

    async fn host(
        &self,
        TableLineup { guests, person }: TableLineup<G>,
        NamedEngine { name, engine }: NamedEngine<G>,
    ) {
        let mut house = Entrant::engine(&name, engine);
        house.move_time = self.move_time;
        let (mut entrants, mut players) = (vec![house], vec![Some(0); G::SEATS.len()]);
        let mut free: Vec<usize> = (0..players.len()).collect();
        free.retain(|&seat| guests.iter().all(|guest| guest.seat != Some(seat)));
        free.shuffle(&mut rand::rng());
        // Seats are taken from the end, and the person chooses first.
        free.sort_by_key(|&seat| person.as_ref().is_some_and(|person| person.seat == seat));
        let (human, broadcast) = person.map(|person| (person.human, person.broadcast)).unzip();
        let mut comers = Vec::from_iter(
            human.map(|human| (None, Entrant::interactive(&human.name.clone(), human))),
        );
        for guest in guests {
            comers.push((guest.seat, self.admit(guest).await));
        }
        for (seat, entrant) in comers {
            if let Some(seat) = seat.or_else(|| free.pop()) {
                players[seat] = Some(entrants.len());
                entrants.push(entrant);
            }
        }
        let fixture = ScheduledGame {
            label: String::new(),
            players,
            seed: game_seed(rand::random(), 0),
            engine_seed: rand::random(),
        };
        let broadcast = broadcast.or_else(|| self.live.open(G::NAME, "a table"));
        let live_game = broadcast.as_ref().map(|broadcast| &*broadcast.0);
        match play(
            &entrants,
            &fixture,
            &self.context,
            broadcast.as_ref().map(|writer| writer as &dyn GameObserver),
        )
        .await
        .and_then(|record| Ok((self.store.lock().add(&record)?, record)))
        {
            Ok((number, record)) => {
                live_game.inspect(|live_game| {
                    live_game.update(|progress| progress.number = Some(number))
                });
                for seat in &record.seats {
                    let forfeit = seat.forfeit.as_ref().map(|forfeit| forfeit.reason.as_str());
                    info!(game = G::NAME, number, seat = seat.seat, player = seat.player, result = %seat.score, forfeit, "a table's game is over");
                }
            }
            Err(error) => error!(game = G::NAME, %error, "a table's game was not kept"),
        }
    }
}
