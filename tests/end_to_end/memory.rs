//! What open games and played turns cost the gateway.

use turnwire_core::Question;
use turnwire_santorini::Santorini;

use crate::load::Load;
use crate::support::*;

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
    let before = gateway.resident_bytes();
    let open = |_| {
        let mut peer = Peer::dial(&address);
        peer.send(PARCHEESI_GAME).line();
        assert!(peer.line().starts_with("<moves>"));
        peer
    };
    let games: Vec<Peer> = (0..10_000).map(open).collect();
    let each = (gateway.resident_bytes() - before) / games.len() as u64;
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
        gateway.resident_bytes() / 1000
    });
    load.finish();
    println!("resident kB after each 100,000 turns: {sizes:?}");
    assert!(sizes[9] < sizes[0] + 1000);
}

#[test]
fn search_memory_is_given_back_when_the_guests_have_left() {
    let mut up = Server::up("--move-time 2s");
    let table = up.address("table", "santorini");
    let before = up.resident_bytes();

    let guest = || {
        let mut moves = 0;
        play_with::<Santorini>(Peer::dial(&table), 0, |_, question| {
            moves += usize::from(matches!(question, Question::Choose(_)));
            (moves <= 2).then(|| answer_bytes(question, &question.fallback()))
        })
    };
    std::thread::scope(|scope| {
        for _ in 0..16 {
            scope.spawn(guest);
        }
    });

    // One table takes 32 MB.
    eventually(|| up.resident_bytes() < before + 24_000_000);
}
