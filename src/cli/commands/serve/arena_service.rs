//! Starts each game's standing tables and the web page, for `arena` and `up`.

use std::sync::Arc;

use anyhow::Result;
use parking_lot::Mutex;
use tokio::net::TcpListener;
use tokio::task::JoinSet;
use tokio_util::sync::CancellationToken;
use tracing::warn;
use turnwire_core::{Catalog, FormSetting, NamedEngine};
use turnwire_page::{GameHandlers, Page};
use turnwire_referee::{GameSettings, RunContext};
use turnwire_scheduler::Scheduler;
use turnwire_store::Store;
use turnwire_tables::StandingTables;
use turnwire_wire::Address;

use super::arena_flags::{ArenaFlags, TABLE};
use super::per_game::MOVE_TIME;
use crate::cli::flags::RefereeFlags;
use crate::cli::game_facts::GameFacts;
use crate::cli::games::Playable;
use crate::serving::flags::ServingFlags;
use crate::serving::port::{IfBusy, Port};

/// The tables and the web page of one process.
pub(super) struct ArenaService<'a> {
    flags: &'a ArenaFlags,
    serving: &'a ServingFlags,
    form: FormSetting,
    if_default_port_is_busy: IfBusy,
    store: Arc<Mutex<Store>>,
    /// The engines of every table share the cores.
    scheduler: Scheduler,
    page: Page,
    table_tasks: JoinSet<()>,
}

impl<'a> ArenaService<'a> {
    /// Opens the store. Nothing listens yet.
    pub fn new(
        flags: &'a ArenaFlags,
        serving: &'a ServingFlags,
        form: FormSetting,
        if_default_port_is_busy: IfBusy,
    ) -> Result<Self> {
        let store = Store::open_for_writing(&flags.store)?;
        let page = flags.page.new_page(&flags.store)?;
        Ok(Self {
            flags,
            serving,
            form,
            if_default_port_is_busy,
            store: Arc::new(Mutex::new(store)),
            scheduler: Scheduler::on_all_cores(1),
            page,
            table_tasks: JoinSet::new(),
        })
    }

    /// Opens one game's tables. A program that dials in plays against `engine`, and a person on the
    /// page may choose any engine of `catalog`.
    pub async fn start_game<G: Playable>(
        &mut self,
        engine: NamedEngine<G>,
        catalog: &Catalog<G>,
        stop: &CancellationToken,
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
            context: Arc::new(self.run_context(game, stop)),
            live: Arc::clone(&self.page.live),
            store: Arc::clone(&self.store),
            forms: Arc::default(),
        };
        let mut handlers = GameHandlers::new(engines);
        let listeners = self.open_table_ports(game).await?;

        self.table_tasks.spawn(handlers.open(tables, listeners));
        handlers.add_to(&mut self.page);
        Ok(())
    }

    fn run_context(&self, game: &GameFacts, stop: &CancellationToken) -> RunContext {
        let referee = RefereeFlags { reply_limit: self.flags.reply_limit, ..Default::default() };
        let settings = GameSettings { form: self.form, ..referee.settings(game) };
        RunContext::new(settings, self.scheduler.clone(), stop.clone())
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

    /// Serves the page, which also shows the games of `gateways`. Returns the tables' tasks, which
    /// end after a signal, once their games are over.
    pub async fn serve_page(mut self, gateways: Vec<Address>) -> Result<JoinSet<()>> {
        self.page.gateways = gateways;
        self.flags.page.serve(self.page, &self.serving.bind).await?;
        Ok(self.table_tasks)
    }
}

fn warn_of_missing_engines(game: &GameFacts, problem: String) {
    warn!(game = game.name, problem, "the page lacks the engines that need this file");
}
