//! Plays real games as fast as their players answer, and times each turn.

use std::time::{Duration, Instant};

use anyhow::Result;
use futures_util::future::try_join_all;
use turnwire_core::{Budget, Call, GameId, GameState, Opening, Player, Question};

use crate::cli::games::Playable;

/// How much is played in one run. Each table plays game after game, and all tables play at once.
pub(super) struct Load {
    pub tables: usize,
    pub turns_per_table: usize,
}

impl Load {
    /// Plays with the players that `connect` gives, and adds the times to `timings`.
    pub async fn run<G, P, Connecting>(
        &self,
        connect: impl Fn() -> Connecting + Clone + Send + 'static,
        timings: &mut Timings,
    ) -> Result<()>
    where
        G: Playable,
        P: Player<G> + 'static,
        Connecting: Future<Output = Result<P>> + Send + 'static,
    {
        let began = Instant::now();

        // Spawned tasks run on the thread that drives the sockets, as a server's calls do. From any
        // other thread, each call would also wait for a thread to wake.
        let mut tables = Vec::new();
        for _ in 0..self.tables {
            tables.push(tokio::spawn(play_turns(self.turns_per_table, connect.clone())));
        }
        for latencies in try_join_all(tables).await? {
            timings.latencies.extend(latencies?);
        }

        timings.elapsed += began.elapsed();
        Ok(())
    }
}

/// Plays games until `turns` turns are done, and returns how long each turn took.
async fn play_turns<G, P, Connecting>(
    turns: usize,
    connect: impl Fn() -> Connecting,
) -> Result<Vec<Duration>>
where
    G: Playable,
    P: Player<G>,
    Connecting: Future<Output = Result<P>>,
{
    let mut latencies = Vec::with_capacity(turns);
    while latencies.len() < turns {
        let seed = rand::random();
        let mut state = G::GameState::new(seed, Opening::Varied);
        let mut players = try_join_all(G::SEATS.iter().map(|_| connect())).await?;

        while latencies.len() < turns {
            let Some((seat, question)) = state.pending() else { break };
            let is_turn = matches!(question, Question::Choose(_));
            let budget = Budget { seed: rand::random(), ..Budget::of(G::MOVE_TIME) };
            let call = Call { game_id: GameId(seed), question, budget, deadline: None };

            let asked_at = Instant::now();
            let answer = players[seat].ask(call).await?;
            if is_turn {
                latencies.push(asked_at.elapsed());
            }
            state.accept(&answer)?;
        }
    }
    Ok(latencies)
}

/// The times of one or more runs.
#[derive(Default)]
pub(super) struct Timings {
    /// How long each turn took.
    latencies: Vec<Duration>,
    /// How long the runs took in all.
    elapsed: Duration,
}

impl Timings {
    pub fn turns(&self) -> usize {
        self.latencies.len()
    }

    pub fn summarize(mut self) -> Summary {
        self.latencies.sort_unstable();
        let microseconds_at =
            |percentile: usize| self.latencies[self.turns() * percentile / 100].as_secs_f64() * 1e6;
        Summary {
            turns_per_second: self.turns() as f64 / self.elapsed.as_secs_f64(),
            p50_microseconds: microseconds_at(50),
            p99_microseconds: microseconds_at(99),
        }
    }
}

/// The throughput, and the 50th and 99th percentiles of the latency.
pub(super) struct Summary {
    pub turns_per_second: f64,
    pub p50_microseconds: f64,
    pub p99_microseconds: f64,
}

impl Summary {
    /// The ratio of each figure to the same figure of `baseline`.
    pub fn divided_by(&self, baseline: &Self) -> Self {
        Self {
            turns_per_second: self.turns_per_second / baseline.turns_per_second,
            p50_microseconds: self.p50_microseconds / baseline.p50_microseconds,
            p99_microseconds: self.p99_microseconds / baseline.p99_microseconds,
        }
    }
}
