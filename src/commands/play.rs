use std::io::{self, Write};
use std::path::Path;
use std::time::Duration;

use anyhow::Result;
use clap::Args;
use tokio_util::sync::CancellationToken;
use tower::service_fn;
use tracing::{info, warn};
use tracing_appender::non_blocking::NonBlocking;
use turnwire_arena::{ArenaError, Entrant, PlayerSpec, Venue, parse_duration};
use turnwire_core::{Answer, Call, Dialler, Fault, Player, read_text};
use turnwire_gateway::layers::{Policy, guarded, never_forfeit};
use turnwire_gateway::{
    Address, Connection, Conversation, Limits, Manner, Metrics, Pool, REJOIN_PAUSE, Watch, dial,
};
use turnwire_host::Thinker;

use super::flags::{self, Limit, Refereeing};
use crate::games::Playable;
use crate::logging::never_blocking;
use crate::process::{Usage, cores, stop_on_signal};

#[derive(Args)]
pub struct Play {
    /// The game
    #[arg(value_parser = flags::game(), ignore_case = true)]
    pub game: String,
    /// The Tablut contest's form: WHITE or BLACK. It thinks for the whole limit, on every core
    #[arg(value_name = "ROLE")]
    contest_role: Option<String>,
    /// The contest's form: the server's limit on a move [default: 60]
    #[arg(value_name = "SECONDS", value_parser = parse_duration)]
    contest_limit: Option<Duration>,
    /// The contest's form: the server's host [default: localhost]
    #[arg(value_name = "HOST")]
    contest_host: Option<String>,
    /// The administrator's address [default: the course's port on this machine]
    #[arg(long, value_name = "HOST[:PORT]")]
    dial: Option<String>,
    /// Who chooses the moves: an engine, or any other player that `match` takes [default: best]
    #[arg(long = "as", value_name = "PLAYER")]
    player: Option<PlayerSpec>,
    /// The name to give
    #[arg(long)]
    name: Option<String>,
    /// The side to play in Tablut: white or black [default: white]
    #[arg(long)]
    role: Option<String>,
    /// The administrator's limit on a move, which we keep a margin under [default: 60s for Tablut]
    #[arg(long, value_name = "TIME", value_parser = parse_duration)]
    time_limit: Option<Duration>,
    /// The time to think [default: 50ms for Parcheesi, else 1s]
    #[arg(long, value_name = "TIME", value_parser = parse_duration)]
    move_time: Option<Duration>,
    /// The cores to think on [default: 1]
    #[arg(long, value_name = "N", value_parser = flags::few())]
    threads: Option<usize>,
    /// When a move must be sent, or `none` [default: 8s, or the time limit less a margin]
    #[arg(long, value_name = "TIME")]
    deadline: Option<Limit>,
    /// Fail when the player has no move by the deadline, in place of making one for it
    #[arg(long)]
    no_fallback: bool,
    /// How long to wait for an administrator that is not up yet, or `none` for no limit
    #[arg(long, value_name = "TIME", default_value = "2m")]
    wait: Limit,
    /// Dial again whenever the administrator hangs up
    #[arg(long)]
    rejoin: bool,
}

impl Play {
    pub async fn run<G: Playable>(&self, config: &Path) -> Result<()> {
        let stop = stop_on_signal()?;
        stop.run_until_cancelled(self.prepare::<G>(config, &stop))
            .await
            .unwrap_or(Err(ArenaError::Interrupted.into()))
    }

    async fn prepare<G: Playable>(&self, config: &Path, stop: &CancellationToken) -> Result<()> {
        let (catalog, metrics) = (G::catalog(config)?, Metrics::default().of(G::NAME));
        let spec = self.player.clone().unwrap_or(PlayerSpec::Engine(catalog.default.to_owned()));
        let is_contest = self.contest_role.is_some();
        let time_limit = self.contest_limit.or(self.time_limit);
        let deadline =
            self.deadline.map_or(G::deadline(&spec.to_string(), time_limit), |limit| limit.0);
        let policy = Policy { deadline, fallback: !self.no_fallback };
        let manner = Manner {
            move_time: self.move_time.or(deadline.filter(|_| is_contest)).unwrap_or(G::MOVE_TIME),
            name: self.name.clone(),
            seat: flags::seat::<G>(self.contest_role.as_deref().or(self.role.as_deref()))?,
        };
        match &spec {
            PlayerSpec::Engine(name) => {
                let threads = self.threads.unwrap_or(if is_contest { cores() } else { 1 });
                let thinker = Thinker::new(catalog.engine(name).map_err(Usage)?, threads);
                let player = service_fn(move |call| thinker.clone().answer(call));
                self.join(guarded(player, policy, &metrics, &Watch::default()), &manner).await
            }
            PlayerSpec::Grpc(address) => {
                let pool = Pool::<G>::new(vec![address.clone()], &metrics);
                self.join(never_forfeit(pool, policy, &metrics, &Watch::default()), &manner).await
            }
            _ => {
                let venue = Venue::new(Refereeing::default().terms::<G>(), stop.clone());
                let entrant = Entrant::<G>::new(&spec, &catalog, &venue).await?;
                self.join(entrant.sit(manner.seat, &venue).await?, &manner).await
            }
        }
    }

    async fn join<G: Playable>(&self, player: impl Player<G>, manner: &Manner) -> Result<()> {
        let (address, metrics) = (self.address::<G>(manner.seat)?, Metrics::default().of(G::NAME));
        let (out, _flush) = never_blocking(io::stdout());
        let (mut player, never) = (Narrated { player, out }, CancellationToken::new());
        loop {
            let connection = Connection::new(
                dial(&address, self.wait.0).await?,
                Limits { idle_time: None, ..Limits::default() },
            );
            info!(game = G::NAME, %address, "joined an administrator");
            match Conversation::new(connection, Dialler::Player, manner, &metrics)
                .run(&mut player, &never)
                .await
            {
                Err(ending) if self.rejoin => {
                    warn!(game = G::NAME, cause = %ending, "closed a connection")
                }
                Ok(()) if self.rejoin => {}
                result => return Ok(result?),
            }
            tokio::time::sleep(REJOIN_PAUSE).await;
        }
    }

    fn address<G: Playable>(&self, seat: usize) -> Result<Address, Usage> {
        match (
            self.contest_host.as_ref().or(self.dial.as_ref()),
            G::ADDRESS_FILE.filter(|file| Path::new(file).exists()),
        ) {
            (Some(server), _) => flags::server(server, G::PORTS[seat]),
            (None, Some(file)) => {
                read_address(file).map_err(|problem| Usage(format!("{file}: {problem}")))
            }
            (None, None) => Ok(Address::port(G::PORTS[seat])),
        }
    }
}

fn read_address(file: &str) -> Result<Address, String> {
    let text = read_text(&std::fs::read(file).map_err(|error| error.to_string())?)?;
    let keys: serde_json::Value = serde_json::from_str(&text).map_err(|error| error.to_string())?;
    let host = keys["IP"].as_str().ok_or(r#""IP" must be a host, as a string"#)?;
    let port = keys["port"]
        .as_u64()
        .and_then(|port| port.try_into().ok())
        .ok_or(r#""port" must be a number up to 65535"#)?;
    Ok(Address::port(port).or_host(host))
}

/// Prints what a player hears.
struct Narrated<P> {
    player: P,
    out: NonBlocking,
}

impl<G: Playable, P: Player<G>> Player<G> for Narrated<P> {
    async fn ask(&mut self, call: Call<G>) -> Result<Answer<G>, Fault> {
        if let Some(text) = G::narrate(&call.question) {
            _ = self.out.write_all(text.as_bytes());
        }
        self.player.ask(call).await
    }
}
