//! What open games and played turns cost the gateway.

use crate::load::Load;
use crate::support::*;

fn resident_bytes(server: &Server) -> u64 {
    let status =
        std::fs::read_to_string(format!("/proc/{}/status", server.process.0.id())).unwrap();
    let line = status.lines().find(|line| line.starts_with("VmRSS:")).unwrap();
    1024 * line.split_whitespace().nth(1).unwrap().parse::<u64>().unwrap()
}

fn gateway_and_strategy() -> (Server, Server) {
    let mut strategy = Server::start("strategy parcheesi --listen 0 --engine random");
    (Server::gateway(&strategy.address("strategy", ""), "--no-fallback"), strategy)
}

#[test]
#[ignore = "long"]
fn long_ten_thousand_open_games() {
    rlimit::increase_nofile_limit(u64::MAX).unwrap();
    let (mut gateway, _strategy) = gateway_and_strategy();
    let address = gateway.address("gateway", "");
    let before = resident_bytes(&gateway);
    let open = |_| {
        let mut peer = Peer::dial(&address);
        peer.send(PARCHEESI_GAME).line();
        assert!(peer.line().starts_with("<moves>"));
        peer
    };
    let games: Vec<Peer> = (0..10_000).map(open).collect();
    let each = (resident_bytes(&gateway) - before) / games.len() as u64;
    println!("{each} bytes for each of {} open games", gateway.metric("open_games"));
    assert!(each < 8000 && gateway.metric("open_games") == 10_000);
}

#[test]
#[ignore = "long"]
fn long_a_million_turns() {
    let (mut gateway, _strategy) = gateway_and_strategy();
    let mut load = Load::start(&gateway.address("gateway", ""), 64);
    let sizes = [(); 10].map(|()| {
        load.wait_for_turns(100_000);
        resident_bytes(&gateway) / 1000
    });
    load.finish();
    println!("resident kB after each 100,000 turns: {sizes:?}");
    assert!(sizes[9] < sizes[0] + 1000);
}
