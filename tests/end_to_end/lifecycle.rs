//! Draining, and a process short of what it needs.

use std::net::TcpStream;
use std::process::Stdio;

use rustix::process::Signal;

use crate::support::*;

#[test]
fn the_gateway_stops_accepting_and_lets_a_running_game_end() {
    let mut up = Server::up("");
    let address = up.address("gateway", "santorini");
    let mut game = SANTORINI_GAME.lines();
    let mut idle = Peer::dial(&address);
    let mut playing = Peer::dial(&address);
    playing.send(game.next().unwrap()).line();
    up.address("metrics", "");
    up.process.signal(Signal::TERM);
    assert_eq!(idle.read_until_closed(), "");
    eventually(|| TcpStream::connect(&address).is_err());
    assert!(up.get("/healthz").contains("503"));
    assert_eq!(game.map(|message| playing.send(message).line()).last().unwrap(), "\"OK\"\n");
    assert!(!up.finish().expect_status(0).log.contains("cut short"));
}

#[test]
fn a_parcheesi_game_ends_at_the_next_start_game_or_with_the_drain_time() {
    for (drain_time, starts_again) in [("1h", true), ("200ms", false)] {
        let mut up = Server::up(&format!("--drain-time {drain_time}"));
        let mut peer = Peer::dial(&up.address("gateway", "parcheesi"));
        let start = PARCHEESI_GAME.lines().next().unwrap();
        peer.send(start).line();
        up.process.signal(Signal::INT);
        up.logged(&["draining"]);
        assert_eq!(peer.send(if starts_again { start } else { "" }).read_until_closed(), "");
        assert_eq!(up.finish().expect_status(0).log.contains("cut short"), !starts_again);
    }
}

#[test]
fn a_strategy_finishes_its_calls() {
    let mut strategy = Server::start("strategy santorini --listen 0");
    let flags = format!(
        "--santorini-listen 0 --parcheesi-listen off --metrics-listen off --santorini-strategy {}",
        strategy.address("strategy", "")
    );
    let mut gateway = Server::start(&format!("gateway --no-fallback --move-time 2s {flags}"));
    let mut peer = Peer::dial(&gateway.address("gateway", ""));
    for message in SANTORINI_GAME.lines().take(2) {
        peer.send(message).line();
    }
    peer.send(SANTORINI_GAME.lines().nth(2).unwrap().replace("[2,\"blue1\"],3", "[0,\"blue1\"],0"));
    // Nothing tells when the call has arrived, so the signal comes in the middle of its two seconds.
    std::thread::sleep(std::time::Duration::from_secs(1));
    strategy.process.signal(Signal::TERM);
    assert!(peer.line().starts_with("[\"blue"));
    strategy.finish().expect_status(0);
}

#[test]
fn running_out_of_files_does_not_stop_the_listener() {
    let folder = tempfile::tempdir().unwrap();
    let limited = command_after(
        folder.path(),
        "ulimit -n 40",
        "up --parcheesi-listen 0 --santorini-listen off --no-fallback",
    );
    let mut up = Server::spawn(limited, folder);
    let address = up.address("gateway", "parcheesi");
    assert_eq!(up.logged(&["limits"])["max_connections"], 20);
    let crowd: Vec<Peer> = (0..60).map(|_| Peer::dial(&address)).collect();
    up.logged(&["cannot accept"]);
    drop(crowd);
    eventually(|| Peer::dial(&address).send_and_read_all(PARCHEESI_GAME).contains("<moves>"));
}

#[test]
fn a_log_that_nobody_reads_stalls_no_game() {
    let port = free_port();
    let folder = tempfile::tempdir().unwrap();
    let mut up = command(
        folder.path(),
        &format!(
            "up --no-fallback --engine random --log-level debug --parcheesi-listen {port} --santorini-listen off"
        ),
    );
    let mut up = KillOnDrop(up.stderr(Stdio::piped()).stdout(Stdio::null()).spawn().unwrap());
    let result =
        run(&format!("match parcheesi {} --games 4 --json", format!("tcp://{port} ").repeat(4)))
            .expect_status(0);
    assert_eq!(result.column("forfeits"), [0; 4]);
    up.signal(Signal::TERM);
    assert_eq!(up.status(), Some(0));
}
