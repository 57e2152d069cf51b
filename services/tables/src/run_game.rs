//! Runs one game at a table: seats the players, referees the game, and stores it.

use std::sync::Arc;
use std::time::Duration;

use rand::seq::SliceRandom;
use tokio::runtime::Handle;
use tokio::sync::OwnedSemaphorePermit;
use tokio::time::{sleep, timeout};
use tokio_util::task::AbortOnDropHandle;
use tracing::{error, info};
use turnwire_core::{FormSetting, Wire};
use turnwire_proto::Rpc;
use turnwire_referee::{
    ArenaError, Entrant, FormSearch, GameObserver, GameRecord, ScheduledGame, play_from,
};

use crate::human::HumanPlayer;
use crate::lineup::{Guest, Lineup, WaitingPerson};
use crate::live::LiveGameWriter;
use crate::plan::{GamePlan, Opponent};
use crate::tables::StandingTables;
use crate::visitors::Visitors;

/// A connection that closes this soon was only checking that the port is open.
const PORT_PROBE_TIME: Duration = Duration::from_millis(20);

/// We hang up once a game is stored, so that its guests find it there. They wait no longer than this.
const MAX_HANG_UP_DELAY: Duration = Duration::from_secs(1);
/// The engine is the first of a table's entrants.
const ENGINE_INDEX: usize = 0;

/// Who sits where at one table.
struct Seating<G: Wire> {
    entrants: Vec<Entrant<G>>,
    /// For each seat, the index of its player in `entrants`.
    entrant_by_seat: Vec<Option<usize>>,
    /// The seats that can still be given out. The last is given first.
    free_seats: Vec<usize>,
    person: Option<Arc<HumanPlayer<G>>>,
}

impl<G: Wire + Rpc> StandingTables<G> {
    /// Starts a game in which the opponent of `plan` takes every seat but that of `person`.
    pub fn start_for_person(self: Arc<Self>, person: WaitingPerson<G>, plan: GamePlan<G>) {
        let lineup = Lineup { guests: Vec::new(), person: Some(person) };
        self.spawn_game(lineup, plan, None);
    }

    /// Runs a game on a thread of its own, and holds `slot` until it ends.
    pub(crate) fn spawn_game(
        self: Arc<Self>,
        lineup: Lineup<G>,
        plan: GamePlan<G>,
        slot: Option<OwnedSemaphorePermit>,
    ) {
        let runtime = Handle::current();
        self.games.clone().spawn_blocking(move || {
            let game = self.run_game(lineup, plan);
            runtime.block_on(self.context.stop.run_until_cancelled(game));
            drop(slot);
        });
    }

    async fn run_game(&self, mut lineup: Lineup<G>, plan: GamePlan<G>) {
        let mut opponent = match plan.opponent.clone() {
            Opponent::Engine(engine) => {
                Entrant::engine(&engine.name, Visitors::of(&mut lineup).attach_to(engine.engine))
            }
            Opponent::Strategy(name, service) => Entrant::strategy(&name, service),
        };
        opponent.move_time = self.move_time;
        let mut seating = Seating::new(opponent, &lineup);

        // The person is seated first, to get the preferred seat.
        let mut writer = None;
        if let Some(person) = lineup.person {
            let name = person.player.name().to_owned();
            seating.person = Some(Arc::clone(&person.player));
            seating.add(Entrant::interactive(&name, person.player), None);
            writer = Some(person.writer);
        }
        for guest in lineup.guests {
            let required_seat = guest.required_seat;
            seating.add(self.guest_entrant(guest).await, required_seat);
        }

        // A person's game is shown from the request on, and any other game from here.
        let writer = writer.or_else(|| self.live.open(G::NAME, "a table"));
        match self.play_and_store(seating, &plan, writer.as_ref()).await {
            Ok(()) | Err(ArenaError::Interrupted) => {}
            Err(error) => error!(game = G::NAME, %error, "a table's game could not be played"),
        }
    }

    async fn guest_entrant(&self, mut guest: Guest<G>) -> Entrant<G> {
        let address = guest.address;
        let first_form = self.forms.form_for(address);

        let mut setting = self.context.settings.form;
        if G::HAS_FORMS && setting == FormSetting::Auto {
            // A guest that leaves before it is asked anything tells us nothing about the form.
            let is_port_probe = timeout(PORT_PROBE_TIME, guest.disconnects_before_sending()).await;
            if is_port_probe == Ok(true) {
                setting = FormSetting::Fixed(first_form);
            }
        }

        // Remember a switch at once: the guest may dial again before this game has ended.
        let forms = Arc::clone(&self.forms);
        let form_search = FormSearch::new::<G>(setting, first_form)
            .on_switch(move |form| forms.remember(address, form));
        Entrant::guest(guest.proxy, form_search)
    }

    async fn play_and_store(
        &self,
        seating: Seating<G>,
        plan: &GamePlan<G>,
        writer: Option<&LiveGameWriter>,
    ) -> Result<(), ArenaError> {
        let game = ScheduledGame {
            label: String::new(),
            players: seating.entrant_by_seat.clone(),
            seed: plan.seed,
            opening_index: 0,
            engine_seed: rand::random(),
        };
        let observer = writer.map(|writer| writer as &dyn GameObserver);
        let record =
            play_from(plan.beginning()?, &seating.entrants, &game, &self.context, observer).await?;

        if seating.person.as_ref().is_some_and(|person| person.has_taken_back()) {
            if let Some(writer) = writer {
                writer
                    .set_note("The player took a move back, and goes on in a new game.".to_owned());
            }
            return Ok(());
        }
        if !seating.has_any_visitor_answered(&record) {
            let forfeit = record.seats.iter().find_map(|seat| seat.forfeit.as_ref());
            let cause = forfeit.map(|forfeit| forfeit.reason.as_str());
            info!(game = G::NAME, cause, "no guest answered, so the game is not stored");
            return Ok(());
        }

        let _hang_up = AbortOnDropHandle::new(tokio::spawn(async move {
            sleep(MAX_HANG_UP_DELAY).await;
            drop(seating);
        }));
        let number = self.keeper.keep(&record);
        if let Some((writer, number)) = writer.zip(number) {
            writer.set_number(number);
        }
        log_results(G::NAME, number, &record);
        Ok(())
    }
}

impl<G: Wire> Seating<G> {
    /// Puts `engine` in every seat, and draws the order in which it gives them up to `lineup`.
    fn new(engine: Entrant<G>, lineup: &Lineup<G>) -> Self {
        let seat_count = G::SEATS.len();
        let mut free_seats: Vec<usize> =
            (0..seat_count).filter(|&seat| !lineup.is_required_by_guest(seat)).collect();
        free_seats.shuffle(&mut rand::rng());
        if let Some(person) = &lineup.person {
            // This moves the preferred seat to the end, so that it is given out first.
            free_seats.sort_by_key(|&seat| seat == person.preferred_seat);
        }
        Self {
            entrants: vec![engine],
            entrant_by_seat: vec![Some(ENGINE_INDEX); seat_count],
            free_seats,
            person: None,
        }
    }

    /// Gives `entrant` the seat that it requires, or else the next free one.
    fn add(&mut self, entrant: Entrant<G>, required_seat: Option<usize>) {
        if let Some(seat) = required_seat.or_else(|| self.free_seats.pop()) {
            self.entrant_by_seat[seat] = Some(self.entrants.len());
            self.entrants.push(entrant);
        }
    }

    /// Whether a guest or a person has sent anything at all, even if it could not be read.
    fn has_any_visitor_answered(&self, record: &GameRecord) -> bool {
        record.exchanges.iter().any(|exchange| {
            let entrant = G::seat(&exchange.seat).and_then(|seat| self.entrant_by_seat[seat]);
            entrant != Some(ENGINE_INDEX) && !exchange.received.is_empty()
        })
    }
}

fn log_results(game: &str, number: Option<i64>, record: &GameRecord) {
    for seat in &record.seats {
        let forfeit = seat.forfeit.as_ref().map(|forfeit| forfeit.reason.as_str());
        info!(
            game,
            number,
            seat = seat.seat,
            player = seat.player,
            result = %seat.score,
            forfeit,
            "a table's game is over"
        );
    }
}
