use std::time::{Duration, Instant};

use anyhow::Result;
use clap::Args;
use futures_util::future::try_join_all;
use turnwire_core::{Budget, Call, GameId, GameState, Opening, Player, Question};
use turnwire_proto::GrpcPlayer;
use turnwire_referee::columns;
use turnwire_wire::{Address, ProxyPlayer, dial};

use super::child::Child;
use crate::commands::flags;
use crate::games::{Playable, names};
use crate::process::{Usage, print};

/// The two ways take turns, so that a machine whose speed drifts favours neither.
const ROUNDS: usize = 5;

#[derive(Args)]
pub(super) struct Load {
    /// The game
    #[arg(value_parser = flags::game(), default_value = "parcheesi")]
    pub game: String,
    /// How many games run at once, for each row of the result
    #[arg(long, value_name = "N,...", default_value = "1,64", value_delimiter = ',', value_parser = flags::few())]
    at_once: Vec<usize>,
    /// How many turns are played each way, for each row
    #[arg(long, value_name = "N", default_value = "50000", value_parser = clap::value_parser!(u32).range(1..))]
    turns: u32,
}

#[derive(Default)]
struct Timings {
    latencies: Vec<Duration>,
    elapsed: Duration,
}

impl Timings {
    /// Turns a second, and the p50 and p99 in microseconds.
    fn figures(mut self) -> [f64; 3] {
        self.latencies.sort_unstable();
        let percentile = |percent: usize| {
            self.latencies[self.latencies.len() * percent / 100].as_secs_f64() * 1e6
        };
        [self.latencies.len() as f64 / self.elapsed.as_secs_f64(), percentile(50), percentile(99)]
    }
}

impl Load {
    pub async fn run<G: Playable>(&self) -> Result<()> {
        if !G::IS_DIALLED {
            return Err(Usage(format!("no administrator dials the gateway for {}", G::NAME)).into());
        }
        let strategy = Child::start(
            &["strategy", G::NAME, "--engine", "random", "--listen", "127.0.0.1:0"],
            "strategy",
        )
        .await?;
        let listen = |game| {
            format!("--{game}-listen={}", if game == G::NAME { "127.0.0.1:0" } else { "off" })
        };
        let mut flags: Vec<String> = names().into_iter().map(listen).collect();
        flags.push(format!("--{}-strategy={}", G::NAME, strategy.address));
        let fixed = ["gateway", "--no-fallback", "--metrics-listen=off"];
        let gateway = Child::start(
            &fixed.into_iter().chain(flags.iter().map(String::as_str)).collect::<Vec<_>>(),
            "gateway",
        )
        .await?;
        let client = GrpcPlayer::<G>::new(&strategy.address.to_string())?;

        let mut rows = Vec::new();
        for &at_once in &self.at_once {
            let mut direct = Timings::default();
            let mut relayed = Timings::default();
            let cpu_before = gateway.cpu_time();
            let turns = (self.turns as usize).div_ceil(ROUNDS * at_once);
            for _ in 0..ROUNDS {
                let client = client.clone();
                time(&mut direct, at_once, turns, move || std::future::ready(Ok(client.clone())))
                    .await?;
                let address = gateway.address.clone();
                time(&mut relayed, at_once, turns, move || connect::<G>(address.clone())).await?;
            }
            let cpu = gateway.cpu_time().zip(cpu_before).map(|(after, before)| {
                after.saturating_sub(before) / relayed.latencies.len() as u32
            });
            let (direct, relayed) = (direct.figures(), relayed.figures());
            let row = |way: &str, [rate, p50, p99]: [String; 3], cpu| {
                [at_once.to_string(), way.to_owned(), rate, p50, p99, cpu]
            };
            rows.push(row("direct", direct.map(|figure| format!("{figure:.0}")), String::new()));
            rows.push(row(
                "gateway",
                relayed.map(|figure| format!("{figure:.0}")),
                cpu.map(|cpu| format!("{cpu:.0?}")).unwrap_or_default(),
            ));
            rows.push(row(
                "ratio",
                [0, 1, 2].map(|figure| format!("{:.2}", relayed[figure] / direct[figure])),
                String::new(),
            ));
        }
        print(columns(["at once", "way", "turns/s", "p50 µs", "p99 µs", "gateway CPU/turn"], rows))
    }
}

async fn connect<G: Playable>(address: Address) -> Result<ProxyPlayer<G>> {
    Ok(ProxyPlayer::new(dial(&address, Some(Duration::ZERO)).await?))
}

/// Plays `turns` at each of `at_once` tables. It runs on the thread that drives the sockets, as a
/// server's calls do: from any other, each call would also wait for a thread to wake.
async fn time<
    G: Playable,
    P: Player<G> + 'static,
    Seating: Future<Output = Result<P>> + Send + 'static,
>(
    timings: &mut Timings,
    at_once: usize,
    turns: usize,
    seat: impl Fn() -> Seating + Clone + Send + 'static,
) -> Result<()> {
    let began = Instant::now();
    for latencies in
        try_join_all((0..at_once).map(|_| tokio::spawn(play(turns, seat.clone())))).await?
    {
        timings.latencies.extend(latencies?);
    }
    timings.elapsed += began.elapsed();
    Ok(())
}

async fn play<G: Playable, P: Player<G>, Seating: Future<Output = Result<P>>>(
    turns: usize,
    seat: impl Fn() -> Seating,
) -> Result<Vec<Duration>> {
    let mut latencies = Vec::with_capacity(turns);
    while latencies.len() < turns {
        let seed = rand::random();
        let mut table = G::GameState::new(seed, Opening::Varied);
        let mut players = try_join_all(G::SEATS.iter().map(|_| seat())).await?;
        while let Some((seat, question)) = table.pending().filter(|_| latencies.len() < turns) {
            let is_turn = matches!(question, Question::Choose(_));
            let budget = Budget { seed: rand::random(), ..Budget::of(G::MOVE_TIME) };
            let asked = Instant::now();
            let answer = players[seat]
                .ask(Call { game_id: GameId(seed), question, budget, deadline: None })
                .await?;
            latencies.extend(is_turn.then(|| asked.elapsed()));
            table.accept(&answer)?;
        }
    }
    Ok(latencies)
}
