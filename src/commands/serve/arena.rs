use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use clap::{Arg, Args};
use parking_lot::Mutex;
use tokio::net::TcpListener;
use tokio::task::JoinSet;
use tokio_util::sync::CancellationToken;
use tracing::warn;
use turnwire_core::{Catalog, FormSetting, NamedEngine, parse_duration};
use turnwire_gateway::Metrics;
use turnwire_page::{GameHandlers, Page};
use turnwire_referee::RunContext;
use turnwire_scheduler::Scheduler;
use turnwire_store::Store;
use turnwire_tables::StandingTables;
use turnwire_wire::Address;

use super::page::PageFlags;
use super::per_game::{Flag, Flags, PerGame};
use super::{ENGINE, MOVE_TIME, PLAYERS_PORT, ServingFlags, WATCH_PORT, house, require_engine};
use crate::commands::flags::{self, Limit, Refereeing, Xml};
use crate::commands::typed_flags::TypedFlags;
use crate::games::{Playable, each_game};
use crate::process::stop_on_signal;
use crate::serving::ports::Listen;

const TABLE: Flag<Listen> = Flag {
    name: "table",
    value_name: "ADDRESS",
    help: "Where players dial its table, or `off`",
    parse: str::parse,
};

#[derive(Args)]
pub struct ArenaCommand {
    /// Who plays against the guests [default: best]
    #[arg(long, value_name = "NAME", value_parser = super::engine_name)]
    engine: Option<String>,
    /// The gateways whose games the page shows: their --watch-listen addresses
    #[arg(long, value_name = "HOST:PORT,...", value_delimiter = ',', default_values_t = [Address::port(WATCH_PORT)])]
    watch: Vec<Address>,
    #[command(flatten)]
    flags: ArenaFlags,
    #[command(flatten)]
    xml: Xml,
    #[command(flatten)]
    serving: ServingFlags,
}

impl ArenaCommand {
    pub async fn run(&self, config: &Path) -> Result<()> {
        require_engine(self.engine.as_deref(), config)?;
        let stop = stop_on_signal()?;
        let mut arena = Arena::new(&self.flags, &self.serving, self.xml.xml, false)?;
        each_game!(G => {
            let catalog = G::catalog(config);
            arena.start(house(&self.flags.games, self.engine.as_deref(), &catalog)?, &catalog, &stop).await?;
        });
        let tables = arena.show(self.watch.clone()).await?;
        self.serving.monitor(&Metrics::default(), None, &stop).await?;
        self.serving.drain(&stop, async { _ = tables.join_all().await }).await;
        Ok(())
    }
}

#[derive(Args)]
pub(super) struct ArenaFlags {
    #[command(flatten)]
    typed: TypedFlags,
    /// Where the tables' games are kept
    #[arg(long, value_name = "FILE", default_value = flags::STORE)]
    store: PathBuf,
    /// How many guests a table waits for. Our engine takes the other seats
    #[arg(long, value_name = "N", default_value = "1", value_parser = flags::few())]
    guests: usize,
    /// How long a guest waits for the others
    #[arg(long, value_name = "TIME", default_value = "1m", value_parser = parse_duration)]
    guest_wait: Duration,
    /// When a guest forfeits for not replying, or `none` [default: 10s; 60s for Tablut]
    #[arg(long, value_name = "TIME")]
    reply_limit: Option<Limit>,
    #[command(flatten)]
    page: PageFlags,
    #[command(flatten)]
    pub games: PerGame<ArenaFlags>,
}

impl Flags for ArenaFlags {
    fn arguments<G: Playable>() -> Vec<Arg> {
        let next_port = if G::TELLS_SEAT { "" } else { ". The second side dials the next port" };
        let table = TABLE.argument::<G>().help(format!(
            "{}{next_port} [default: {}]",
            TABLE.help,
            G::TABLE_PORT
        ));
        vec![table, PLAYERS_PORT.argument::<G>(), ENGINE.argument::<G>(), MOVE_TIME.argument::<G>()]
    }
}

/// The tables and the web page of one process.
pub(super) struct Arena<'a> {
    flags: &'a ArenaFlags,
    serving: &'a ServingFlags,
    /// As a sideline of `up`, the tables never fail it over a default port.
    is_sideline: bool,
    form: FormSetting,
    store: Arc<Mutex<Store>>,
    /// The engines of every table share the cores.
    scheduler: Scheduler,
    page: Page,
    running: JoinSet<()>,
}

impl<'a> Arena<'a> {
    pub fn new(
        flags: &'a ArenaFlags,
        serving: &'a ServingFlags,
        form: FormSetting,
        is_sideline: bool,
    ) -> Result<Self> {
        flags.typed.warn_if(
            flags.guests == 1,
            &["guest_wait"],
            "while a table waits for one guest",
        );
        let store = Arc::new(Mutex::new(Store::open_for_writing(&flags.store)?));
        let page = flags.page.page(&flags.store)?;
        Ok(Self {
            flags,
            serving,
            is_sideline,
            form,
            store,
            scheduler: Scheduler::on_all_cores(1),
            page,
            running: JoinSet::new(),
        })
    }

    /// Opens one game's tables, where `house` plays the guests and any of `catalog` plays people.
    pub async fn start<G: Playable>(
        &mut self,
        house: NamedEngine<G>,
        catalog: &Catalog<G>,
        stop: &CancellationToken,
    ) -> Result<()> {
        let ArenaFlags { guests, guest_wait, reply_limit, ref games, .. } = *self.flags;
        if let Err(problem) = catalog.engine(catalog.default) {
            warn!(
                game = G::NAME,
                problem = problem.to_string(),
                "the page lacks the engines that need this file"
            );
        }
        let mut settings = Refereeing { reply_limit, ..Refereeing::default() }.settings::<G>();
        settings.form = self.form;
        let tables = StandingTables {
            house,
            move_time: games.get::<G, _>(&MOVE_TIME).or(self.serving.move_time),
            guests,
            patience: guest_wait,
            context: Arc::new(RunContext::new(settings, self.scheduler.clone(), stop.clone())),
            live: Arc::clone(&self.page.live),
            store: Arc::clone(&self.store),
            forms: Arc::default(),
        };
        let (mut room, listeners) =
            (GameHandlers::new(catalog.available_engines()), self.listeners::<G>().await?);
        self.running.spawn(room.open(tables, listeners));
        room.add_to(&mut self.page);
        Ok(())
    }

    async fn listeners<G: Playable>(&self) -> Result<Vec<TcpListener>> {
        let (games, ports) = (&self.flags.games, self.serving.ports(self.is_sideline));
        let players_port =
            games.get::<G, _>(&PLAYERS_PORT).map(|port| Listen(Some(Address::port(port))));
        let (first, mut listeners) = (games.get::<G, _>(&TABLE).or(players_port), Vec::new());
        for seat in 0..if G::TELLS_SEAT { 1 } else { G::SEATS.len() as u16 } {
            let chosen =
                first.clone().map(|first| Listen(first.0.map(|address| address.offset_port(seat))));
            let service = if G::TELLS_SEAT {
                "table".to_owned()
            } else {
                format!("{} table", G::SEATS[usize::from(seat)])
            };
            let (flag, default) = (TABLE.long::<G>(), Some(G::TABLE_PORT + seat));
            listeners.extend(ports.open(&service, Some(G::NAME), &flag, chosen, default).await?);
        }
        Ok(listeners)
    }

    /// Serves the page, with the games of `gateways` too. Returns the tables, which end with a drain.
    pub async fn show(mut self, gateways: Vec<Address>) -> Result<JoinSet<()>> {
        self.page.gateways = gateways;
        self.flags.page.serve(self.page, &self.serving.bind).await?;
        Ok(self.running)
    }
}
