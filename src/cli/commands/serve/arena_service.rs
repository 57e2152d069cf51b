//! Starts each game's standing tables and the web page, for `arena` and `up`.

use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use tokio::net::TcpListener;
use tokio::time::sleep;
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;
use tracing::warn;
use turnwire_core::{Catalog, FormSetting, NamedEngine};
use turnwire_page::{GameHandlers, Page};
use turnwire_proto::GrpcPlayer;
use turnwire_referee::{GameSettings, RunContext};
use turnwire_scheduler::Scheduler;
use turnwire_store::Store;
use turnwire_tables::{GameKeeper, StandingTables};
use turnwire_wire::Address;

use super::arena_flags::{ArenaFlags, TABLE};
use super::gateway_flags::STRATEGY;
use super::per_game::MOVE_TIME;
use crate::cli::errors::UsageError;
use crate::cli::flags::RefereeFlags;
use crate::cli::game_facts::GameFacts;
use crate::cli::games::Playable;
use crate::serving::flags::ServingFlags;
use crate::serving::port::{IfBusy, Port};

/// The end of the drain is kept for the games that still wait for the store, to save them elsewhere.
const RESCUE_TIME: Duration = Duration::from_secs(3);

/// The tables and the web page of one process.
pub(super) struct ArenaService<'a> {
    flags: &'a ArenaFlags,
    serving: &'a ServingFlags,
    form: FormSetting,
    if_default_port_is_busy: IfBusy,
    keeper: Arc<GameKeeper>,
    scheduler: Scheduler,
    page: Page,
    stop: CancellationToken,
    games: TaskTracker,
}

impl<'a> ArenaService<'a> {
    /// Opens the store. Nothing listens yet. The tables and the page search on `scheduler`.
    pub fn new(
        flags: &'a ArenaFlags,
        serving: &'a ServingFlags,
        form: FormSetting,
        if_default_port_is_busy: IfBusy,
        scheduler: Scheduler,
        stop: &CancellationToken,
    ) -> Result<Self> {
        let mut store = Store::open_for_writing(&flags.store)?;
        let wait_for_store = serving.drain_time - RESCUE_TIME.min(serving.drain_time / 2);
        store.stop_waiting = cancelled_later(stop.clone(), wait_for_store);
        Ok(Self {
            flags,
            serving,
            form,
            if_default_port_is_busy,
            keeper: Arc::new(GameKeeper::new(store)),
            page: flags.page.new_page(&flags.store, scheduler.clone())?,
            scheduler,
            stop: stop.clone(),
            games: TaskTracker::new(),
        })
    }

    /// Opens one game's tables. A program that dials in plays against `engine`, and a person on the
    /// page may choose any engine of `catalog`.
    pub async fn start_game<G: Playable>(
        &mut self,
        engine: NamedEngine<G>,
        catalog: &Catalog<G>,
    ) -> Result<()> {
        let game = &G::FACTS;
        if let Err(problem) = catalog.engine(catalog.default) {
            warn_of_missing_engines(game, problem.to_string());
        }

        // The page's engine of that name has the same options as the tables'.
        let mut engines = catalog.available_engines();
        for namesake in engines.iter_mut().filter(|other| other.name == engine.name) {
            *namesake = engine.clone();
        }

        let tables = StandingTables {
            engine,
            move_time: self.flags.per_game.get(game, &MOVE_TIME).or(self.serving.move_time),
            guests: self.flags.guests,
            guest_wait: self.flags.guest_wait,
            context: Arc::new(self.run_context(game)),
            live: Arc::clone(&self.page.live),
            keeper: Arc::clone(&self.keeper),
            games: self.games.clone(),
            forms: Arc::default(),
        };
        let mut handlers = GameHandlers::new(engines).with_analysis(self.own_strategy()?);
        let listeners = self.open_table_ports(game).await?;

        tokio::spawn(handlers.open(tables, listeners));
        handlers.add_to(&mut self.page);
        Ok(())
    }

    /// The first replica of the strategy that `--GAME-strategy` names, and its name in results.
    fn own_strategy<G: Playable>(&self) -> Result<Option<(String, GrpcPlayer<G>)>> {
        let replicas = self.flags.per_game.get(&G::FACTS, &STRATEGY).unwrap_or_default();
        let Some(first) = replicas.first() else { return Ok(None) };
        let service = GrpcPlayer::at(first).map_err(UsageError::new)?;
        Ok(Some((format!("grpc://{}", first.address), service)))
    }

    fn run_context(&self, game: &GameFacts) -> RunContext {
        let referee = RefereeFlags { reply_limit: self.flags.reply_limit, ..Default::default() };
        let settings = GameSettings { form: self.form, ..referee.settings(game) };
        RunContext::new(settings, self.scheduler.clone(), self.stop.clone())
    }

    /// Opens one port, or one for each seat if the port that a player dials decides its seat.
    async fn open_table_ports(&self, game: &GameFacts) -> Result<Vec<TcpListener>> {
        let services = if game.tells_seat {
            vec!["table".to_owned()]
        } else {
            game.seats.iter().map(|seat| format!("{seat} table")).collect()
        };

        let mut listeners = Vec::new();
        for (seat, service) in (0..).zip(&services) {
            let port = Port {
                service,
                game: Some(game.name),
                flag: &TABLE.name(game),
                flag_value: self.flags.table_address(game, seat),
                default_host: &self.serving.bind,
                default_port: Some(game.table_port + seat),
                if_default_is_busy: self.if_default_port_is_busy,
            };
            if let Some(listener) = port.open().await? {
                listeners.push(listener);
            }
        }
        Ok(listeners)
    }

    /// Serves the page, which also shows the games of `gateways`. The returned future waits until
    /// the tables' games have stopped, and the finished ones are stored.
    pub async fn serve_page(
        mut self,
        gateways: Vec<Address>,
    ) -> Result<impl Future<Output = ()> + use<>> {
        self.page.gateways = gateways;
        self.flags.page.serve(self.page, &self.serving.bind).await?;
        let games = self.games;
        games.close();
        Ok(async move { games.wait().await })
    }
}

/// A token that is cancelled `delay` after `first` is.
fn cancelled_later(first: CancellationToken, delay: Duration) -> CancellationToken {
    let later = CancellationToken::new();
    let cancel_on_drop = later.clone().drop_guard();
    tokio::spawn(async move {
        first.cancelled().await;
        sleep(delay).await;
        drop(cancel_on_drop);
    });
    later
}

fn warn_of_missing_engines(game: &GameFacts, problem: String) {
    warn!(game = game.name, problem, "the page lacks the engines that need this file");
}
