//! The web page's server. `tests/browser` drives the page itself.

use serde_json::{Value, json};

use crate::support::*;

/// The whole response to a request with these extra header lines.
fn ask(address: &str, start: &str, headers: &str, body: &str) -> String {
    let length = body.len();
    let head = format!("{start} HTTP/1.1\r\nConnection: close\r\nContent-Length: {length}\r\n");
    Peer::dial(address).send(format!("{head}{headers}\r\n{body}")).read_until_closed()
}

fn post(address: &str, path: &str, body: &Value) -> String {
    let headers = "Host: localhost\r\nContent-Type: application/json\r\n";
    ask(address, &format!("POST {path}"), headers, &body.to_string())
}

fn body(response: &str) -> Value {
    let text = response.split_once("\r\n\r\n").unwrap().1;
    serde_json::from_str(text).unwrap_or_else(|_| panic!("{response}"))
}

fn live(address: &str) -> Value {
    body(&ask(address, "GET /api/live", "Host: localhost\r\n", ""))
}

fn take_seat(address: &str, opponent: &str) -> String {
    post(address, "/api/seats", &json!({"game": "tablut", "seat": "white", "opponent": opponent}))
}

#[test]
fn other_hosts_and_origins_are_refused_and_every_response_has_the_policy() {
    let mut up = Server::up("--web-hosts arena.test");
    let address = up.address("web", "");
    for (headers, status) in [
        ("Host: localhost:1\r\n", "200"),
        ("Host: arena.test\r\nOrigin: https://arena.test\r\n", "200"),
        ("Host: other.test\r\n", "403"),
        ("Host: localhost\r\nOrigin: http://other.test\r\n", "403"),
    ] {
        let response = ask(&address, "GET /", headers, "");
        assert!(response.starts_with(&format!("HTTP/1.1 {status}")), "{response}");
        assert!(response.contains("content-security-policy: default-src 'none'"), "{response}");
    }
}

#[test]
fn an_opponent_is_only_ever_an_engine_and_input_has_limits() {
    let mut up = Server::up("");
    let address = up.address("web", "");
    for opponent in ["exec:touch started", "tcp://127.0.0.1:1", "grpc://127.0.0.1:1"] {
        assert!(take_seat(&address, opponent).contains("tablut has no engine"));
    }
    assert_eq!(live(&address), json!([]));
    let paste = |message: String| {
        post(&address, "/api/paste", &json!({"game": "santorini", "message": message}))
    };
    assert!(paste("[".repeat(66_000)).starts_with("HTTP/1.1 413"));
    assert!(body(&paste("[".repeat(60_000)))["problem"].is_string());
    let seats: Vec<String> = (0..33).map(|_| take_seat(&address, "random")).collect();
    assert!(seats[31].starts_with("HTTP/1.1 200") && seats[32].contains("every table is taken"));
}

#[test]
fn a_move_needs_the_key_the_turn_and_the_rules() {
    let mut up = Server::up("");
    let address = up.address("web", "");
    let seat =
        format!("/api/seats/{}", body(&take_seat(&address, "random"))["key"].as_str().unwrap());
    eventually(|| live(&address)[0]["turn"].is_u64());
    let turn = live(&address)[0]["turn"].as_u64().unwrap();
    let pick = |seat: &str, turn: u64, picks: [u8; 2]| {
        post(&address, seat, &json!({"action": "pick", "turn": turn, "picks": picks}))[9..12]
            .to_owned()
    };
    let e3_to_h3 = [22, 25];
    let e3_to_e2 = [22, 13];
    assert_eq!(pick("/api/seats/guess", turn, e3_to_h3), "404");
    assert_eq!(pick(&seat, turn + 1, e3_to_h3), "409");
    assert_eq!(pick(&seat, turn, e3_to_e2), "400");
    assert_eq!([(); 2].map(|()| pick(&seat, turn, e3_to_h3)), ["200", "409"]);
}

#[test]
fn a_class_of_500_watches_one_game_and_those_that_never_read_delay_nobody() {
    _ = rlimit::increase_nofile_limit(u64::MAX);
    let mut up = Server::up("--engine random --reply-limit none");
    let address = up.address("web", "");
    let guest = Peer::dial(&up.address("table", "parcheesi"));
    eventually(|| live(&address)[0]["id"].is_string());
    let request = format!(
        "GET /api/games/{} HTTP/1.0\r\nHost: localhost\r\n\r\n",
        live(&address)[0]["id"].as_str().unwrap()
    );
    let open = |_| {
        let mut viewer = Peer::dial(&address);
        (viewer.send(&request).line(), viewer)
    };
    let mut viewers: Vec<_> = (0..500).map(open).collect();
    assert!(viewers.iter().all(|(status, _)| status.contains("200")));
    std::thread::spawn(|| {
        play_with_behaviour::<turnwire_parcheesi::Parcheesi>(guest, 0, |_, reply| Some(reply))
    });
    assert!(up.logged(&["game is over", "guest"])["forfeit"].is_null());

    let frames = |response: String| -> Vec<Value> {
        let updates = response.split_once("\r\n\r\n").unwrap().1.lines();
        let frames_of = |line| {
            serde_json::from_str::<Value>(line).unwrap()["frames"].as_array().unwrap().clone()
        };
        updates.flat_map(frames_of).collect()
    };
    let stored = frames(
        Peer::dial(&address)
            .send("GET /api/games/1 HTTP/1.0\r\nHost: localhost\r\n\r\n")
            .read_until_closed(),
    );
    // The dice decide the length of a game, so only a round of turns after the names is certain.
    assert!(stored.len() > 8);
    for (_, viewer) in viewers.iter_mut().step_by(250) {
        assert!(frames(viewer.read_until_closed()) == stored);
    }
}

#[test]
fn an_arena_finds_a_gateway_that_starts_later() {
    let port = free_port();
    let tables = "--parcheesi-table off --santorini-table off --tablut-table off";
    let mut arena = Server::start(&format!("arena {tables} --web-listen 0 --watch {port}"));
    let address = arena.address("web", "");
    let mut strategy = Server::start("strategy parcheesi --listen 0");
    let mut gateway = Server::gateway(
        &strategy.address("strategy", ""),
        &format!("--no-fallback --watch-listen {port}"),
    );
    arena.logged(&["watching a gateway"]);
    let mut administrator = Peer::dial(&gateway.address("gateway", ""));
    administrator.send(PARCHEESI_GAME);
    eventually(|| live(&address)[0]["is_over"] == false);
    administrator.send("<nonsense/>\n");
    eventually(|| live(&address)[0]["note"].as_str().is_some_and(|note| note.contains("nonsense")));
}

#[test]
fn a_fallback_shows_on_the_page_with_its_cause() {
    let mut strategy = Server::start("strategy tablut --listen 0");
    let wrong_game = strategy.address("strategy", "");
    let mut up = Server::up_with_fallback(&format!("--parcheesi-strategy {wrong_game}"));
    let address = up.address("web", "");
    up.logged(&["watching a gateway"]);
    Peer::dial(&up.address("gateway", "parcheesi")).send_and_read_all(PARCHEESI_GAME);
    let cause = "does not implement the call for a move in turnwire.parcheesi.v1.Strategy";
    up.logged(&["ERROR", "playing the fallback move", cause]);
    eventually(|| live(&address)[0]["is_over"] == true);
    let start = format!("GET /api/games/{}", live(&address)[0]["id"].as_str().unwrap());
    let game = ask(&address, &start, "Host: localhost\r\n", "");
    assert_eq!(game.matches(cause).count(), 1, "{game}");
}
