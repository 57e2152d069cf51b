//! Real games of Parcheesi as load, each turn judged and timed.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::time::{Duration, Instant};

use tokio::runtime::Runtime;
use tokio::task::JoinSet;
use turnwire_core::{Answer, Budget, Call, Game, GameId, GameState, Opening, Player, Refereed};
use turnwire_parcheesi::Parcheesi;
use turnwire_wire::{ProxyPlayer, dial};

use crate::support::*;

#[derive(Default)]
struct Counters {
    turns: AtomicU64,
    slowest_micros: AtomicU64,
    stop: AtomicBool,
}

pub struct Load {
    counters: Arc<Counters>,
    tables: JoinSet<()>,
    runtime: Runtime,
}

impl Load {
    /// Keeps `games` going, with all four seats played by the gateway at `address`.
    pub fn start(address: &str, games: u64) -> Self {
        _ = rlimit::increase_nofile_limit(u64::MAX);
        let runtime = tokio::runtime::Builder::new_multi_thread()
            .worker_threads(1)
            .enable_all()
            .build()
            .unwrap();
        let counters = Arc::<Counters>::default();
        let mut tables = JoinSet::new();
        for number in 0..games {
            let playing = play(address.to_owned(), number, Arc::clone(&counters));
            tables.spawn_on(playing, runtime.handle());
        }
        Self { counters, tables, runtime }
    }

    pub fn turns(&self) -> u64 {
        self.counters.turns.load(Relaxed)
    }

    /// Waits for so many more turns, unless one is lost or illegal.
    pub fn wait_for_turns(&mut self, turns: u64) {
        let goal = self.turns() + turns;
        eventually(|| {
            self.tables.try_join_next().transpose().unwrap();
            self.turns() >= goal
        });
    }

    /// Returns how long the slowest answer took.
    pub fn finish(self) -> Duration {
        self.counters.stop.store(true, Relaxed);
        self.runtime.block_on(self.tables.join_all());
        Duration::from_micros(self.counters.slowest_micros.load(Relaxed))
    }
}

async fn play(address: String, number: u64, counters: Arc<Counters>) {
    let mut seats = Vec::new();
    for _ in Parcheesi::SEATS {
        seats.push(ProxyPlayer::<Parcheesi>::new(
            dial(&address.parse().unwrap(), Some(TEST_TIMEOUT)).await.unwrap(),
        ));
    }
    for seed in number << 32.. {
        let mut state = <Parcheesi as Refereed>::GameState::new(seed, Opening::Standard);
        while let Some((seat, question)) = state.pending() {
            if counters.stop.load(Relaxed) {
                return;
            }
            let call = Call {
                game_id: GameId(seed),
                question,
                budget: Budget::of(Duration::ZERO),
                deadline: None,
            };
            let asked = Instant::now();
            let answer =
                tokio::time::timeout(TEST_TIMEOUT, seats[seat].ask(call)).await.unwrap().unwrap();
            counters.slowest_micros.fetch_max(asked.elapsed().as_micros() as u64, Relaxed);
            counters.turns.fetch_add(matches!(answer, Answer::Move(_)).into(), Relaxed);
            assert_eq!(state.accept(&answer), Ok(None));
        }
    }
}

#[test]
fn many_games_at_once_are_spread_over_the_replicas() {
    let mut replicas =
        [(); 2].map(|()| Server::start("strategy parcheesi --listen 0 --engine random"));
    let mut gateway = Server::gateway(
        &replicas.each_mut().map(|replica| replica.address("strategy", "")).join(","),
        "--no-fallback",
    );
    eventually(|| gateway.metric("live_replicas") == 2);
    let mut load = Load::start(&gateway.address("gateway", ""), 50);
    load.wait_for_turns(2000);
    assert!(gateway.metric("open_games") > 100);
    load.finish();
    for replica in &mut replicas {
        replica.logged(&["a game begins"]);
    }
    eventually(|| gateway.metric("open_games") == 0);
}
