//! Measures what a gateway costs: the same strategy is asked directly, and through a gateway.

use std::time::Duration;

use anyhow::{Result, bail};
use clap::{Args, value_parser};
use turnwire_proto::GrpcPlayer;
use turnwire_referee::{ArenaError, columns};
use turnwire_wire::{Address, ProxyPlayer, dial};

use super::child::ChildService;
use super::load::{Load, Summary, Timings};
use crate::arguments::count_parser;
use crate::cli::errors::UsageError;
use crate::cli::flags::game_parser;
use crate::cli::games::{Playable, find_game, game_names, with_game};
use crate::cli::output::print;
use crate::signals::stop_on_signal;

/// The direct and the relayed calls alternate this many times, so that a machine whose speed drifts
/// favours neither.
const ROUNDS: usize = 5;
const ANY_FREE_PORT: &str = "127.0.0.1:0";
const HEADER: [&str; 6] = ["at once", "way", "turns/s", "p50 µs", "p99 µs", "gateway CPU/turn"];

#[derive(Args)]
pub(super) struct GatewayBenchmark {
    /// The game
    #[arg(value_parser = game_parser(), default_value = "parcheesi")]
    game: String,
    /// How many games run at once, for each row of the result
    #[arg(long, value_name = "N,...", default_value = "1,64")]
    #[arg(value_delimiter = ',', value_parser = count_parser())]
    at_once: Vec<usize>,
    /// How many turns are played each way, for each row
    #[arg(long, value_name = "N", default_value = "50000")]
    #[arg(value_parser = value_parser!(u32).range(1..))]
    turns: u32,
    /// Make the direct calls through the gateway's own gRPC connection, in place of tonic's
    #[arg(long)]
    lean_client: bool,
}

impl GatewayBenchmark {
    pub async fn run(&self) -> Result<()> {
        // Dropping the future ends the processes that it has started.
        stop_on_signal().run_until_cancelled(self.compare()).await.ok_or(ArenaError::Interrupted)?
    }

    async fn compare(&self) -> Result<()> {
        let game = find_game(&self.game)?;
        if !game.administrators_dial_us {
            bail!(UsageError::new(format!("no administrator dials the gateway for {}", game.name)));
        }

        let strategy = start_strategy(game.name).await?;
        let gateway = start_gateway(game.name, &strategy.address).await?;
        let comparisons =
            with_game!(game.name, G => self.measure::<G>(&strategy.address, &gateway).await)?;

        print(columns(HEADER, comparisons.iter().flat_map(Comparison::rows)))
    }

    /// Makes one comparison for each value of `--at-once`.
    async fn measure<G: Playable>(
        &self,
        strategy: &Address,
        gateway: &ChildService,
    ) -> Result<Vec<Comparison>> {
        let connect =
            if self.lean_client { GrpcPlayer::<G>::new } else { GrpcPlayer::with_tonic_channel };
        let client = connect(&strategy.to_string())?;
        let direct_player = move || std::future::ready(Ok(client.clone()));
        let gateway_address = gateway.address.clone();
        let relayed_player = move || dial_gateway::<G>(gateway_address.clone());

        let mut comparisons = Vec::new();
        for &tables in &self.at_once {
            let turns_per_table = (self.turns as usize).div_ceil(ROUNDS * tables);
            let load = Load { tables, turns_per_table };
            let mut direct = Timings::default();
            let mut relayed = Timings::default();

            let cpu_before = gateway.cpu_time();
            for _ in 0..ROUNDS {
                load.run(direct_player.clone(), &mut direct).await?;
                load.run(relayed_player.clone(), &mut relayed).await?;
            }
            let cpu_after = gateway.cpu_time();

            comparisons.push(Comparison {
                games_at_once: tables,
                gateway_cpu_per_turn: cpu_per_turn(cpu_before, cpu_after, relayed.turns()),
                direct: direct.summarize(),
                relayed: relayed.summarize(),
            });
        }
        Ok(comparisons)
    }
}

async fn start_strategy(game: &str) -> Result<ChildService> {
    let arguments = ["strategy", game, "--engine", "random", "--listen", ANY_FREE_PORT];
    ChildService::start("strategy", &arguments).await
}

/// Starts a gateway that listens only for `game`.
async fn start_gateway(game: &str, strategy: &Address) -> Result<ChildService> {
    let mut game_flags = Vec::new();
    for name in game_names() {
        let address = if name == game { ANY_FREE_PORT } else { "off" };
        game_flags.push(format!("--{name}-listen={address}"));
    }
    game_flags.push(format!("--{game}-strategy={strategy}"));

    let mut arguments = vec!["gateway", "--no-fallback", "--metrics-listen=off"];
    arguments.extend(game_flags.iter().map(String::as_str));
    ChildService::start("gateway", &arguments).await
}

async fn dial_gateway<G: Playable>(address: Address) -> Result<ProxyPlayer<G>> {
    let stream = dial(&address, Some(Duration::ZERO)).await?;
    Ok(ProxyPlayer::new(stream))
}

fn cpu_per_turn(
    before: Option<Duration>,
    after: Option<Duration>,
    turns: usize,
) -> Option<Duration> {
    let used = after?.saturating_sub(before?);
    Some(used / turns as u32)
}

/// Direct and relayed calls, under the same load.
struct Comparison {
    games_at_once: usize,
    direct: Summary,
    relayed: Summary,
    gateway_cpu_per_turn: Option<Duration>,
}

impl Comparison {
    /// Its three rows of the table, with a cell for each column of [`HEADER`].
    fn rows(&self) -> [[String; 6]; 3] {
        let row = |way: &str, summary: &Summary, decimals: usize, cpu: Option<Duration>| {
            [
                self.games_at_once.to_string(),
                way.to_owned(),
                format!("{:.decimals$}", summary.turns_per_second),
                format!("{:.decimals$}", summary.p50_microseconds),
                format!("{:.decimals$}", summary.p99_microseconds),
                cpu.map(|cpu| format!("{cpu:.0?}")).unwrap_or_default(),
            ]
        };
        [
            row("direct", &self.direct, 0, None),
            row("gateway", &self.relayed, 0, self.gateway_cpu_per_turn),
            row("ratio", &self.relayed.divided_by(&self.direct), 2, None),
        ]
    }
}
