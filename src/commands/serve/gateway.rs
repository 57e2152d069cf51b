use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use clap::builder::RangedU64ValueParser;
use clap::{Arg, Args};
use tracing::info;
use turnwire_core::parse_duration;
use turnwire_gateway::layers::{FailurePolicy, with_failover};
use turnwire_gateway::{Gateway, Lifecycle, Metrics, Pool, Watch};
use turnwire_referee::warn_of_odd_times;
use turnwire_wire::{Address, ConnectionLimits, PlayerOptions};

use super::per_game::{Flag, Flags, PerGame};
use super::{METRICS_PORT, MOVE_TIME, PLAYERS_PORT, ServingFlags, WATCH_PORT};
use crate::commands::flags::{self, Limit, Xml};
use crate::commands::typed_flags::TypedFlags;
use crate::games::{Playable, each_game};
use crate::process::stop_on_signal;
use crate::serving::Servable;
use crate::serving::ports::{Listen, Ports};

/// File descriptors that are kept for replicas, lookups, refusals, metrics and the web page.
const SPARE_FILES: u64 = 256;
/// How far a gateway moves to leave its port to a table.
const OUT_OF_THE_WAY: u16 = 10_000;

const LISTEN: Flag<Listen> = Flag {
    name: "listen",
    value_name: "ADDRESS",
    help: "Where administrators dial us, or `off`",
    parse: str::parse,
};
const STRATEGY: Flag<Vec<Address>> = Flag {
    name: "strategy",
    value_name: "HOST:PORT,...",
    help: "Its strategy's replicas. A name stands for all its addresses",
    parse: |list| {
        list.to_lowercase()
            .split(',')
            .map(|address| address.trim().trim_start_matches("grpc://").parse())
            .collect()
    },
};
const SERVER: Flag<String> = Flag {
    name: "server",
    value_name: "HOST[:PORT]",
    help: "An administrator to join, game after game",
    parse: |text| Ok(text.to_owned()),
};
const ROLE: Flag<String> = Flag {
    name: "role",
    value_name: "SIDE",
    help: "The side to play [default: white]",
    parse: |text| Ok(text.to_owned()),
};
const TIME_LIMIT: Flag<Duration> = Flag {
    name: "time-limit",
    value_name: "TIME",
    help: "The server's limit on a move [default: 60s]",
    parse: parse_duration,
};
const DEADLINE: Flag<Limit> = Flag {
    name: "deadline",
    value_name: "TIME",
    help: "Its deadline, in place of --deadline",
    parse: str::parse,
};

#[derive(Args)]
pub struct GatewayCommand {
    #[command(flatten)]
    serving: ServingFlags,
    #[command(flatten)]
    flags: GatewayFlags,
}

impl GatewayCommand {
    pub fn workers(&self) -> usize {
        self.flags.workers
    }

    pub async fn run(&self, config: &Path) -> Result<()> {
        let (stop, gateways) = (stop_on_signal()?, Gateways::new(&self.flags, &self.serving));
        each_game!(G => gateways.start::<G>(Address::port(G::GRPC_PORT), G::catalog(config).default).await?);
        gateways.let_watch().await?;
        self.serving.monitor(&gateways.metrics, Some(METRICS_PORT), &stop).await?;
        self.serving.drain(&stop, gateways.lifecycle.drained()).await;
        Ok(())
    }
}

#[derive(Args)]
pub(super) struct GatewayFlags {
    #[command(flatten)]
    typed: TypedFlags,
    /// When a question must have been answered, retries included, or `none` [default: 8s; for
    /// Tablut its time limit less a margin; none for Santorini's course]
    #[arg(long, value_name = "TIME")]
    deadline: Option<Limit>,
    /// Close the connection when no strategy answers, in place of making a legal move
    #[arg(long)]
    no_fallback: bool,
    /// The most connections at once. The system's limit on files may allow fewer
    #[arg(long, value_name = "N", default_value = "16384", value_parser = clap::value_parser!(u64).range(1..=1 << 24))]
    max_connections: u64,
    /// The longest message
    #[arg(long, value_name = "BYTES", default_value_t = ConnectionLimits::default().message_size, value_parser = RangedU64ValueParser::<usize>::new().range(1..))]
    max_message: usize,
    /// The longest time from a message's first byte to its last, or `none` [default: 30s]
    #[arg(long, value_name = "TIME")]
    message_time: Option<Limit>,
    /// The longest time between messages, on a connection that we did not dial, or `none` [default: 30m]
    #[arg(long, value_name = "TIME")]
    idle_time: Option<Limit>,
    /// The longest time that a peer may leave our reply unread, or `none` [default: 30s]
    #[arg(long, value_name = "TIME")]
    write_time: Option<Limit>,
    /// Where an arena may watch the games, by gRPC, or `off` [default: 50050]
    #[arg(long, value_name = "ADDRESS")]
    watch_listen: Option<Listen>,
    /// The threads that relay messages
    #[arg(long, value_name = "N", default_value = "1", value_parser = flags::few())]
    pub workers: usize,
    #[command(flatten)]
    pub xml: Xml,
    #[command(flatten)]
    games: PerGame<GatewayFlags>,
}

impl Flags for GatewayFlags {
    fn arguments<G: Playable>() -> Vec<Arg> {
        let default = if G::IS_DIALLED { G::PORTS[0].to_string() } else { "off".to_owned() };
        let mut arguments = vec![
            LISTEN.argument::<G>().help(format!("{} [default: {default}]", LISTEN.help)),
            STRATEGY.argument::<G>().help(format!(
                "{} [default: {}]",
                STRATEGY.help,
                Address::port(G::GRPC_PORT)
            )),
            SERVER.argument::<G>(),
        ];
        arguments.extend((!G::TELLS_SEAT).then(|| ROLE.argument::<G>()));
        arguments.extend(G::HAS_TIME_LIMIT.then(|| TIME_LIMIT.argument::<G>()));
        arguments.extend([
            MOVE_TIME.argument::<G>(),
            DEADLINE.argument::<G>(),
            PLAYERS_PORT.argument::<G>(),
        ]);
        arguments
    }
}

/// The gateways of one process.
pub(super) struct Gateways<'a> {
    flags: &'a GatewayFlags,
    move_time: Option<Duration>,
    pub ports: Ports<'a>,
    pub lifecycle: Lifecycle,
    pub metrics: Metrics,
    watch: Watch,
}

impl<'a> Gateways<'a> {
    pub fn new(flags: &'a GatewayFlags, serving: &'a ServingFlags) -> Self {
        let wanted = flags.max_connections + SPARE_FILES;
        let files = rlimit::increase_nofile_limit(wanted).unwrap_or(wanted);
        let max_connections = flags.max_connections.min(files - SPARE_FILES.min(files / 2));
        info!(max_connections, open_files_allowed = files, "limits");
        let mut has_moved = false;
        each_game!(G => has_moved |= flags.games.get::<G, _>(&LISTEN).is_some());
        let lifecycle = Lifecycle::new(max_connections as usize);
        Self {
            flags,
            move_time: serving.move_time,
            ports: serving.ports(has_moved),
            lifecycle,
            metrics: Metrics::default(),
            watch: Watch::default(),
        }
    }

    /// Serves `Watch`, and returns where. Its port gives way, since the games do not need it.
    pub async fn let_watch(&self) -> Result<Option<Address>> {
        let ports = Ports { gives_way: true, ..self.ports };
        let chosen = self.flags.watch_listen.clone();
        let Some(listener) =
            ports.open("watch", None, "watch-listen", chosen, Some(WATCH_PORT)).await?
        else {
            return Ok(None);
        };
        let address = Address::of_listener(listener.local_addr()?);
        tokio::spawn(turnwire_strategy::serve(
            listener,
            self.watch.routes(),
            turnwire_proto::watch::PROTO_FILE,
            std::future::pending(),
        ));
        Ok(Some(address))
    }

    pub fn has_own_strategy<G: Playable>(&self) -> bool {
        self.flags.games.get::<G, _>(&STRATEGY).is_some()
    }

    /// Opens one game's wire. `strategy` is where to find `engine`, unless a flag names another.
    pub async fn start<G: Playable>(&self, strategy: Address, engine: &str) -> Result<()> {
        let (flags, games) = (self.flags, &self.flags.games);
        let seat = flags::seat::<G>(games.get::<G, _>(&ROLE).as_deref())?;
        let server = games
            .get::<G, _>(&SERVER)
            .map(|server| flags::server(&server, G::PORTS[seat]))
            .transpose()?;
        let port = G::PORTS[0] + games.get::<G, _>(&PLAYERS_PORT).map_or(0, |_| OUT_OF_THE_WAY);
        let (listen, default) = (games.get::<G, _>(&LISTEN), G::IS_DIALLED.then_some(port));
        let listener =
            self.ports.open("gateway", Some(G::NAME), &LISTEN.long::<G>(), listen, default).await?;
        if listener.is_none() && server.is_none() {
            let why = format!("without --{} or --{}", SERVER.long::<G>(), LISTEN.long::<G>());
            let unused = [ROLE.long::<G>(), TIME_LIMIT.long::<G>(), DEADLINE.long::<G>()];
            let known = unused.iter().map(String::as_str).filter(|id| games.has(id));
            flags.typed.warn_if(true, &Vec::from_iter(known), &why);
            return Ok(());
        }

        let deadline = games.get::<G, _>(&DEADLINE).or(flags.deadline);
        let deadline =
            deadline.map_or(G::deadline(engine, games.get::<G, _>(&TIME_LIMIT)), |limit| limit.0);
        let move_time = games.get::<G, _>(&MOVE_TIME).or(self.move_time);
        warn_of_odd_times(move_time, deadline);
        let metrics = self.metrics.of(G::NAME);
        let pool =
            Pool::new(games.get::<G, _>(&STRATEGY).unwrap_or_else(|| vec![strategy]), &metrics);
        let defaults = ConnectionLimits::default();
        let or = |limit: Option<Limit>, default| limit.map_or(default, |limit| limit.0);
        let gateway = Arc::new(Gateway::<G> {
            player: with_failover(
                pool,
                FailurePolicy { deadline, fallback: !flags.no_fallback },
                &metrics,
                &self.watch,
            ),
            options: PlayerOptions {
                move_time: move_time.unwrap_or(G::MOVE_TIME),
                name: None,
                seat,
                form: flags.xml.xml,
            },
            limits: ConnectionLimits {
                message_size: flags.max_message,
                message_time: or(flags.message_time, defaults.message_time),
                idle_time: or(flags.idle_time, defaults.idle_time),
                write_time: or(flags.write_time, defaults.write_time),
            },
            metrics,
            watch: self.watch.clone(),
            lifecycle: self.lifecycle.clone(),
            silence_advice: format!(
                "This port is for administrators. A player should dial the table on port {}; TURNWIRE_{}_PLAYERS_PORT={} puts that table here",
                G::TABLE_PORT,
                G::NAME.to_uppercase(),
                G::PORTS[0]
            ),
        });
        listener.into_iter().for_each(|listener| Arc::clone(&gateway).listen(listener));
        server.into_iter().for_each(|server| Arc::clone(&gateway).join(server));
        Ok(())
    }
}
