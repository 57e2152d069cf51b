//! `turnwire up` runs the strategies, the gateway and the arena in one process.

use std::path::Path;

use anyhow::Result;
use clap::{Arg, Args};
use futures_util::future::OptionFuture;
use tokio::net::TcpListener;
use tokio_util::sync::CancellationToken;
use tracing::warn;
use turnwire_core::NamedEngine;
use turnwire_scheduler::Scheduler;
use turnwire_wire::Address;

use super::arena_flags::ArenaFlags;
use super::arena_service::ArenaService;
use super::engines::{ENGINE, EngineChoice};
use super::gateway_flags::{GatewayFlags, STRATEGY};
use super::gateway_service::GatewayService;
use super::per_game::{GameFlag, GameFlagSet, MOVE_TIME, PerGameFlags};
use crate::cli::flags::ExplicitFlags;
use crate::cli::game_facts::GameFacts;
use crate::cli::games::{Playable, each_game};
use crate::serving::flags::ServingFlags;
use crate::serving::port::{IfBusy, Listen, Port};
use crate::serving::strategy::EngineFlags;
use crate::signals::drain_on_signal;

const GRPC: GameFlag<Listen> = GameFlag {
    suffix: "grpc",
    value_name: "ADDRESS",
    help: "Where its strategy listens",
    parse: str::parse,
};

#[derive(Args)]
pub(crate) struct UpCommand {
    #[command(flatten)]
    choice: EngineChoice,
    #[command(flatten)]
    engine_flags: EngineFlags,
    #[command(flatten)]
    serving: ServingFlags,
    #[command(flatten)]
    gateway: GatewayFlags,
    #[command(flatten)]
    arena: ArenaFlags,
    #[command(flatten)]
    per_game: PerGameFlags<UpCommand>,
}

impl GameFlagSet for UpCommand {
    fn arguments(game: &GameFacts) -> Vec<Arg> {
        vec![GRPC.argument_showing_default(game, &game.grpc_port.to_string())]
    }
}

impl UpCommand {
    pub fn workers(&self) -> usize {
        self.gateway.workers
    }

    pub async fn run(&self, config: &Path, explicit: &ExplicitFlags<'_>) -> Result<()> {
        self.choice.ensure_some_game_has_engine(config)?;
        let stop = drain_on_signal();
        let gateway = GatewayService::new(&self.gateway, &self.serving, explicit);
        // The strategies, the tables and the page all share the cores.
        let scheduler = Scheduler::on_all_cores();
        let mut arena = self.open_arena(explicit, &scheduler, &stop);

        each_game!(G => {
            let catalog = G::catalog(config);
            let for_this_game = self.per_game.get(&G::FACTS, &ENGINE);
            let engine = self.choice.choose(&catalog, for_this_game)?;

            let if_busy = gateway.if_default_port_is_busy();
            let strategy = self.start_strategy(&engine, &scheduler, if_busy).await?;
            gateway.start_game::<G>(strategy, &engine.name).await?;
            if let Some(arena) = &mut arena {
                arena.start_game(engine, &catalog).await?;
            }
        });

        let watch_address = gateway.serve_watch().await?;
        let table_games = match arena {
            Some(arena) => Some(arena.serve_page(Vec::from_iter(watch_address)).await?),
            None => None,
        };
        gateway.serve_metrics(&stop).await?;

        let running_games =
            async { tokio::join!(gateway.drain(), OptionFuture::from(table_games)) };
        self.serving.serve_and_drain(&stop, running_games).await;
        Ok(())
    }

    /// The gateway matters more than the arena. So a store that cannot be opened only gets a
    /// warning, and a table's busy default port is replaced by a free one.
    fn open_arena(
        &self,
        explicit: &ExplicitFlags,
        scheduler: &Scheduler,
        stop: &CancellationToken,
    ) -> Option<ArenaService<'_>> {
        self.arena.warn_of_unused_flags(explicit);
        let form = self.gateway.xml.form();
        match ArenaService::new(
            &self.arena,
            &self.serving,
            form,
            IfBusy::UseFreePort,
            scheduler.clone(),
            stop,
        ) {
            Ok(arena) => Some(arena),
            Err(error) => {
                warn!("there are no tables and no page, since they have no store: {error}");
                None
            }
        }
    }

    /// Serves `engine`, unless its port is off. Returns the gateway's default strategy address.
    async fn start_strategy<G: Playable>(
        &self,
        engine: &NamedEngine<G>,
        scheduler: &Scheduler,
        if_default_is_busy: IfBusy,
    ) -> Result<Address> {
        let game = &G::FACTS;
        let Some(listener) = self.open_strategy_port(game, if_default_is_busy).await? else {
            return Ok(Address::port(game.grpc_port));
        };
        let address = Address::of_listener(listener.local_addr()?);

        let move_time = self.per_game.get(game, &MOVE_TIME).or(self.serving.move_time);
        let service = self.engine_flags.service::<G>(engine.engine.clone(), move_time, scheduler);
        // The strategy keeps serving during the drain, since the games that are finishing need it.
        let never_stop = CancellationToken::new();
        tokio::spawn(service.serve(listener.into(), never_stop));
        Ok(address)
    }

    /// Our strategy is off by default if `--GAME-strategy` points the gateway at another.
    async fn open_strategy_port(
        &self,
        game: &GameFacts,
        if_default_is_busy: IfBusy,
    ) -> Result<Option<TcpListener>> {
        let uses_other_strategy = self.per_game.get(game, &STRATEGY).is_some();
        let port = Port {
            service: "strategy",
            game: Some(game.name),
            flag: &GRPC.name(game),
            flag_value: self.per_game.get(game, &GRPC),
            default_host: &self.serving.bind,
            default_port: if uses_other_strategy { None } else { Some(game.grpc_port) },
            if_default_is_busy,
        };
        port.open().await
    }
}
