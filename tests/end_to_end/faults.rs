//! Replicas are killed, frozen, restarted and scaled under load, and no game notices.

use std::time::{Duration, Instant};

use rustix::process::Signal;

use crate::load::Load;
use crate::support::*;

struct FaultTest {
    games: u64,
    turns: u64,
    engine: &'static str,
    move_time: &'static str,
    deadline: Duration,
}

impl FaultTest {
    fn run(&self) {
        let ports = [(); 4].map(|()| free_port());
        let start = |replica: usize| {
            Server::start(&format!(
                "strategy parcheesi --listen {} --engine {} --log-level warn",
                ports[replica], self.engine
            ))
        };
        let flags =
            format!("--move-time {} --deadline {}ms", self.move_time, self.deadline.as_millis());
        let mut gateway = Server::gateway(&ports.map(|port| port.to_string()).join(","), &flags);
        let mut replicas = [0, 1, 2].map(start);
        eventually(|| gateway.metric("live_replicas") == 3);
        let mut load = Load::start(&gateway.address("gateway", ""), self.games);

        let mut play_with_replicas = |live| {
            eventually(|| gateway.metric("live_replicas") == live);
            load.wait_for_turns(5 * self.games);
            load.turns()
        };
        for round in 0.. {
            let killed = round % 3;
            let frozen = (round + 1) % 3;
            replicas[killed].process.signal(Signal::KILL);
            replicas[frozen].process.signal(Signal::STOP);
            play_with_replicas(1);
            replicas[frozen].process.signal(Signal::CONT);
            replicas[killed] = start(killed);
            let extra = start(3);
            play_with_replicas(4);
            extra.process.signal(Signal::TERM);
            extra.finish().expect_status(0);
            if play_with_replicas(3) >= self.turns {
                break;
            }
        }
        assert_eq!(gateway.metric("fallbacks_total"), 0, "one replica was always well");
        assert!(gateway.metric("retries_total") > 0);

        drop(replicas);
        eventually(|| gateway.metric("fallbacks_total") > 5 * self.games);
        let mut restarted = Server::start(&format!(
            "strategy parcheesi --listen {} --engine {}",
            ports[0], self.engine
        ));
        restarted.address("strategy", "");
        let returned = Instant::now();
        eventually(|| gateway.metric("live_replicas") == 1);
        let recovery_time = returned.elapsed();
        let fallbacks = gateway.metric("fallbacks_total");
        load.wait_for_turns(5 * self.games);
        assert_eq!(gateway.metric("fallbacks_total"), fallbacks);

        let turns = load.turns();
        let slowest = load.finish();
        println!(
            "{}: {turns} turns, the slowest in {slowest:.2?} of {:?}, back on the strategy in {recovery_time:.2?}",
            self.engine, self.deadline
        );
        assert!(slowest < self.deadline && recovery_time < Duration::from_secs(2));
    }
}

#[test]
fn no_turn_is_lost_late_or_illegal() {
    FaultTest {
        games: 20,
        turns: 1,
        engine: "random",
        move_time: "50ms",
        deadline: Duration::from_secs(8),
    }
    .run();
}

#[test]
#[ignore = "long"]
fn long_two_hundred_games() {
    FaultTest {
        games: 200,
        turns: 200_000,
        engine: "random",
        move_time: "50ms",
        deadline: Duration::from_secs(2),
    }
    .run();
}

#[test]
#[ignore = "long"]
fn long_thinking_for_most_of_the_deadline() {
    FaultTest {
        games: 200,
        turns: 12_000,
        engine: "best",
        move_time: "1500ms",
        deadline: Duration::from_secs(2),
    }
    .run();
}
