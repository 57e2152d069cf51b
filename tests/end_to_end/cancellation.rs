//! Work ends when nobody wants it, and long work lets short work through.

use std::net::Shutdown;
use std::time::Duration;

use socket2::SockRef;
use turnwire_core::Question;
use turnwire_proto::santorini::v1::strategy_client::StrategyClient;
use turnwire_proto::santorini::{v1, write_board};
use turnwire_tablut::Tablut;

use crate::support::*;

/// The look-ahead of [`up_with_endless_look_ahead`] needs years for this board.
const HARD_BOARD: &str = r#"[[0,1,0,1,0],[1,[0,"blue1"],1,[0,"white1"],1],[0,1,0,1,0],[1,[0,"white2"],1,[0,"blue2"],1],[0,1,0,1,0]]"#;

fn up_with_endless_look_ahead() -> Server {
    let Folder(folder) =
        Folder::with(&[("strategy.config", r#"{"look-ahead": 20, "reading": "forced"}"#)]);
    Server::spawn(
        command(folder.path(), &up_on_free_ports("--no-fallback --move-time 50ms")),
        folder,
    )
}

/// An administrator that has had the name and the placement.
fn begin_santorini(up: &mut Server) -> Peer {
    let mut administrator = Peer::dial(&up.address("gateway", "santorini"));
    for message in SANTORINI_GAME.lines().take(2) {
        assert!(!administrator.send(message).line().is_empty());
    }
    administrator
}

fn ask_for_a_hard_play(up: &mut Server) -> Peer {
    let mut administrator = begin_santorini(up);
    administrator.send(format!("[\"Play\",{HARD_BOARD}]\n"));
    administrator
}

#[test]
fn a_turn_is_cancelled_when_its_administrator_closes_or_resets() {
    let mut up = up_with_endless_look_ahead();
    for linger in [None, Some(Duration::ZERO)] {
        let administrator = ask_for_a_hard_play(&mut up);
        eventually(|| !up.is_idle());

        SockRef::from(administrator.0.get_ref()).set_linger(linger).unwrap();
        drop(administrator);
        eventually(|| up.is_idle());
    }
}

#[test]
fn an_administrator_that_half_closes_gets_its_answer_and_nothing_else() {
    let mut up = Server::up("--move-time 1s");
    let mut administrator = ask_for_a_hard_play(&mut up);
    administrator.0.get_ref().shutdown(Shutdown::Write).unwrap();

    let reply = administrator.line();
    assert!(reply.starts_with("[\"blue") && reply.ends_with("]\n"), "{reply:?}");
}

#[test]
fn endless_look_aheads_on_every_core_starve_no_other_game() {
    let mut up = up_with_endless_look_ahead();
    let cores = std::thread::available_parallelism().unwrap().get();
    let _waiting: Vec<Peer> = (0..2 * cores + 1).map(|_| ask_for_a_hard_play(&mut up)).collect();

    begin_santorini(&mut up);
    let replies = Peer::dial(&up.address("gateway", "parcheesi")).send_and_read_all(PARCHEESI_GAME);
    assert!(replies.contains("<moves>"), "{replies}");
}

#[tokio::test]
async fn a_strategy_answers_within_its_callers_deadline() {
    for mut up in [Server::up(""), up_with_endless_look_ahead()] {
        let url = format!("http://{}", up.address("strategy", "santorini"));
        let mut client = StrategyClient::connect(url).await.unwrap();
        let board = Some(write_board(&HARD_BOARD.parse().unwrap()));
        let think_ms = Some(60_000);
        let mut request = tonic::Request::new(v1::PlayRequest {
            color: 1,
            board,
            think_ms,
            ..Default::default()
        });
        request.set_timeout(Duration::from_secs(3));

        assert!(client.play(request).await.unwrap().into_inner().play.is_some());
    }
}

#[test]
fn a_table_stops_when_its_guest_leaves_and_stores_only_a_game_that_had_an_answer() {
    let mut up = Server::up("--move-time 1h");
    for (service, game) in
        [("table", "parcheesi"), ("table", "santorini"), ("black table", "tablut")]
    {
        drop(Peer::dial(&up.address(service, game)));
        up.logged(&["no guest answered", game]);
    }

    // This guest gives its name, and leaves while the engine thinks about white's first move.
    let guest = Peer::dial(&up.address("black table", "tablut"));
    play_with::<Tablut>(guest, 1, |_, question| {
        if matches!(question, Question::Greet(_)) {
            return Some(answer_bytes(question, &question.fallback()));
        }
        eventually(|| !up.is_idle());
        None
    });
    up.logged(&["game is over", "tablut", "disconnected"]);

    // The engines do not finish this one among themselves.
    let mut leaving_guest = Peer::dial(&up.address("table", "parcheesi"));
    leaving_guest.line();
    leaving_guest.send("<name> ada </name>\n");
    drop(leaving_guest);
    up.logged(&["game is over", "parcheesi", "ada", "disconnected"]);

    let games = up.stored_games();
    assert_eq!((games.len(), games[0].matches("(draw)").count()), (2, 3), "{games:?}");
}
