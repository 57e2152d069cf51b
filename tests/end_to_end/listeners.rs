//! The same abuse at every listener that `up` logs, so that a new listener meets it too.

use futures_util::future::join_all;
use rustix::process::Signal;
use serde_json::Value;
use tokio::runtime::Runtime;
use turnwire_core::{Question, Wire};
use turnwire_parcheesi::Parcheesi;
use turnwire_santorini::Santorini;
use turnwire_tablut::Tablut;

use crate::abuse::Abuse;
use crate::support::*;

pub fn address_of(listener: &Value) -> String {
    listener["address"].as_str().unwrap().to_owned()
}

pub fn abuse_all<'a>(runtime: &Runtime, listeners: impl Iterator<Item = &'a Value>) -> Vec<Abuse> {
    _ = rlimit::increase_nofile_limit(u64::MAX);
    runtime.block_on(join_all(listeners.map(|listener| Abuse::of(address_of(listener)))))
}

/// Uses the listener as an honest client would.
#[track_caller]
pub fn assert_serves(listener: &Value) {
    let address = address_of(listener);
    let game = listener["game"].as_str().unwrap_or_default();
    match listener["service"].as_str().unwrap() {
        "strategy" | "results" | "watch" | "metrics" => {
            eventually(|| run(&format!("health {address}")).status == Some(0))
        }
        "web" => {
            let page = Peer::dial(&address)
                .send("GET / HTTP/1.0\r\nhost: localhost\r\n\r\n")
                .read_until_closed();
            assert!(page.contains("200 OK"), "{page}");
        }
        "gateway" => {
            let others = if game == "parcheesi" { "random random random" } else { "random" };
            let result = run(&format!(
                "match {game} tcp://{address} {others} --games 1 --max-moves 8 --json"
            ));
            assert_eq!(result.column("forfeits")[0], 0, "{}", result.log);
        }
        "table" if game == "parcheesi" => assert_guest_is_asked::<Parcheesi>(&address, 0),
        "table" => assert_guest_is_asked::<Santorini>(&address, 0),
        "white table" => assert_guest_is_asked::<Tablut>(&address, 0),
        "black table" => assert_guest_is_asked::<Tablut>(&address, 1),
        _ => panic!("say here how an honest client uses {listener}"),
    }
}

fn assert_guest_is_asked<G: Wire>(address: &str, seat: usize) {
    // The reply limit is short, so on a busy machine a guest may need another try.
    eventually(|| {
        let mut was_asked = false;
        play_with::<G>(Peer::dial(address), seat, |_, question| {
            was_asked = matches!(question, Question::Choose(_));
            (!was_asked).then(|| answer_bytes(question, &question.fallback()))
        });
        was_asked
    });
}

#[test]
fn every_listener_serves_and_drains_under_abuse() {
    let mut up = Server::up("--engine random --reply-limit 300ms --drain-time 1h");
    let listeners = up.listeners();
    assert_eq!(listeners.len(), 13);
    let memory_before = up.resident_bytes();

    let runtime = Runtime::new().unwrap();
    let _abuse = abuse_all(&runtime, listeners.iter());
    for listener in &listeners {
        assert_serves(listener);
    }
    // Each strategy alone was sent 160 MB.
    let memory_growth = up.resident_bytes() - memory_before;
    assert!(memory_growth < 250_000_000, "{memory_growth} bytes");

    up.process.signal(Signal::TERM);
    up.finish().expect_status(0);
}

#[test]
fn no_other_listener_can_take_the_files_that_games_need() {
    let folder = tempfile::tempdir().unwrap();
    let limited = command_after(
        folder.path(),
        "ulimit -n 512",
        &up_on_free_ports("--engine random --no-fallback"),
    );
    let mut up = Server::spawn(limited, folder);
    let listeners = up.listeners();

    let runtime = Runtime::new().unwrap();
    let _abuse =
        abuse_all(&runtime, listeners.iter().filter(|listener| listener["service"] != "gateway"));

    let address = up.address("gateway", "parcheesi");
    let mut games: Vec<Peer> = (0..200).map(|_| Peer::dial(&address)).collect();
    for game in &mut games {
        game.send(PARCHEESI_GAME).line();
        assert!(game.line().starts_with("<moves>"));
    }
}

#[test]
fn a_strategy_drains_without_waiting_for_sockets_streams_or_unfinished_calls() {
    let mut strategy = Server::start("strategy tablut --listen 0 --drain-time 1h");
    let listener = strategy.logged(&["listening"]);
    let runtime = Runtime::new().unwrap();
    let _abuse = abuse_all(&runtime, [&listener].into_iter());
    assert_serves(&listener);
    let _health_watch = runtime.block_on(async {
        let channel =
            tonic::transport::Endpoint::new(format!("http://{}", address_of(&listener))).unwrap();
        let mut client = tonic_health::pb::health_client::HealthClient::new(channel.connect_lazy());
        client.watch(tonic_health::pb::HealthCheckRequest::default()).await.unwrap()
    });

    strategy.process.signal(Signal::TERM);
    strategy.finish().expect_status(0);
}
