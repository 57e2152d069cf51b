//! `turnwire arena` runs the standing tables and the web page, and takes results from shards.

use std::path::Path;

use anyhow::Result;
use clap::Args;
use futures_util::future::OptionFuture;
use turnwire_gateway::{Metrics, Readiness};
use turnwire_scheduler::Scheduler;
use turnwire_wire::Address;

use super::arena_flags::ArenaFlags;
use super::arena_service::ArenaService;
use super::engines::{ENGINE, EngineChoice};
use super::gateway_flags::WATCH_PORT;
use super::results::{ResultsFlags, serve_results};
use crate::cli::flags::{ExplicitFlags, XmlFlag};
use crate::cli::games::{Playable, each_game};
use crate::serving::flags::ServingFlags;
use crate::serving::port::IfBusy;
use crate::signals::drain_on_signal;

#[derive(Args)]
pub(crate) struct ArenaCommand {
    #[command(flatten)]
    choice: EngineChoice,
    /// The gateways whose games the page shows: their --watch-listen addresses. A name stands for
    /// all its addresses
    #[arg(long, value_name = "HOST:PORT,...", value_delimiter = ',')]
    #[arg(default_values_t = [Address::port(WATCH_PORT)])]
    watch: Vec<Address>,
    #[command(flatten)]
    arena: ArenaFlags,
    #[command(flatten)]
    xml: XmlFlag,
    #[command(flatten)]
    serving: ServingFlags,
    #[command(flatten)]
    results: ResultsFlags,
}

impl ArenaCommand {
    pub async fn run(&self, config: &Path, explicit: &ExplicitFlags<'_>) -> Result<()> {
        self.choice.ensure_some_game_has_engine(config)?;
        let stop = drain_on_signal();
        self.arena.warn_of_unused_flags(explicit);
        let form = self.xml.form();
        let scheduler = Scheduler::on_all_cores();
        let mut arena =
            ArenaService::new(&self.arena, &self.serving, form, IfBusy::Fail, scheduler, &stop)?;

        each_game!(G => {
            let catalog = G::catalog(config);
            let for_this_game = self.arena.per_game.get(&G::FACTS, &ENGINE);
            let engine = self.choice.choose(&catalog, for_this_game)?;
            arena.start_game(engine, &catalog).await?;
        });
        let table_games = arena.serve_page(self.watch.clone()).await?;
        let listener = self.results.open(&self.serving.bind, explicit).await?;
        let results = listener.map(|listener| serve_results(listener, &self.arena.store, &stop));
        let results = OptionFuture::from(results.transpose()?);
        self.serving.serve_metrics(&Metrics::default(), &Readiness::default(), None, &stop).await?;

        self.serving.serve_and_drain(&stop, async { tokio::join!(table_games, results) }).await;
        Ok(())
    }
}
