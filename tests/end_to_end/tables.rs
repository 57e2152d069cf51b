//! The arena's standing tables.

use crate::support::*;

#[test]
fn a_guest_plays_our_engine_at_once_and_the_game_is_kept() {
    let mut up = Server::up("--move-time 1ms");
    for (game, table, role) in [
        ("parcheesi", "table", ""),
        ("santorini", "table", ""),
        ("tablut", "black table", "--role black"),
    ] {
        run(&format!(
            "play {game} --dial {} {role} --as random --name ada\x1b --no-fallback",
            up.address(table, game)
        ))
        .expect_status(0);
        assert!(up.logged(&["game is over", game, "ada"])["forfeit"].is_null());
    }
    let list = up.stored_games().join("\n");
    assert!(list.matches("(guest)").count() == 3 && list.contains(r"ada\u{1b}"), "{list}");
}

#[test]
fn guests_wait_for_each_other_and_one_that_left_takes_no_seat() {
    let mut arena = Server::start(
        "arena --guests 2 --santorini-table 0 --parcheesi-table off --tablut-table off --web-listen off",
    );
    let table = arena.address("table", "");
    drop(Peer::dial(&table));
    let guests = ["ada", "bob"].map(|name| {
        Server::start(&format!("play santorini --dial {table} --as random --name {name}"))
    });
    for guest in guests {
        guest.finish().expect_status(0);
    }
    arena.logged(&["game is over"]);
    let list = arena.stored_games().join("\n");
    assert!(list.lines().count() == 1 && list.contains("ada") && list.contains("bob"), "{list}");
}

#[test]
fn one_setting_puts_the_table_on_the_players_port() {
    let port = free_port();
    let mut up = Server::start(&format!(
        "up --engine random --parcheesi-players-port {port} --santorini-listen off"
    ));
    assert!(up.address("table", "parcheesi").ends_with(&port.to_string()));
    assert!(!up.address("gateway", "parcheesi").ends_with(":8000"));
    assert!(Peer::dial(&up.address("table", "parcheesi")).line().starts_with("<start-game>"));
}
