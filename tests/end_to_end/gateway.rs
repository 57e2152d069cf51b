//! An administrator's view of ports 8000 and 8001.

use std::io::Write;

use turnwire_core::Wire;
use turnwire_core::testing::read_questions;
use turnwire_parcheesi::Parcheesi;
use turnwire_santorini::REFUSAL;

use crate::support::*;

const NAME: &str = "<name> Turnwire </name>\n";
const START: &str = "<start-game> red </start-game>\n";

#[track_caller]
fn assert_answered_legally(stream: &str, replies: &str) {
    let questions = read_questions::<Parcheesi>(stream).unwrap();
    assert_eq!(questions.len(), replies.lines().count(), "{replies}");
    for (question, reply) in questions.iter().zip(replies.lines()) {
        assert_eq!(
            question.judge(&Parcheesi::read_answer(question, reply.as_bytes()).unwrap()),
            Ok(None)
        );
    }
}

#[test]
fn messages_may_be_split_joined_and_padded() {
    let mut up = Server::up("");
    let stream = format!(
        "\r\n{}\n\n<doubles-penalty/>{PARCHEESI_GAME}",
        PARCHEESI_GAME.replace('\n', "\r\n")
    );
    for chunk_size in [7, stream.len()] {
        let mut peer = Peer::dial(&up.address("gateway", "parcheesi"));
        for chunk in stream.as_bytes().chunks(chunk_size) {
            peer.send(chunk);
        }
        assert_answered_legally(&stream, &peer.send_and_read_all(""));
    }
    assert_eq!((up.metric("turns_total"), up.metric("fallbacks_total")), (4, 0));
}

#[test]
#[ignore = "needs ../shared"]
fn the_specs_examples_are_answered_legally() {
    let mut up = Server::up("");
    let spec = std::fs::read_to_string("../shared/parcheesi/spec.txt").unwrap();
    let boards = spec.lines().filter(|line| line.starts_with("<board>"));
    let moves = boards.map(|board| {
        format!("<do-move> {board} <dice> <die> 5 </die> <die> 3 </die> </dice> </do-move>")
    });
    let examples: Vec<String> = moves
        .chain(spec.lines().filter(|line| line.starts_with("<do-move>")).map(str::to_owned))
        .collect();
    assert_eq!(examples.len(), 3);
    for color in ["green", "red", "blue", "yellow"] {
        let stream = format!("<start-game> {color} </start-game>\n{}\n", examples.join("\n"));
        assert_answered_legally(
            &stream,
            &Peer::dial(&up.address("gateway", "parcheesi")).send_and_read_all(&stream),
        );
    }
}

#[test]
fn bad_input_gets_one_error_line_and_other_games_go_on() {
    let mut up = Server::up("");
    let address = up.address("gateway", "parcheesi");
    let mut bystander = Peer::dial(&address);
    let do_move = PARCHEESI_GAME.lines().nth(1).unwrap();
    assert_eq!(bystander.send(START).line(), NAME);
    for (input, cause) in [
        ("<start-game> red </start>\n".to_owned(), "malformed XML"),
        (format!("{do_move}\n"), "do-move is out of order"),
        (do_move.replace("<die> 4", "<die> 9"), "die '9' is out of range"),
        (do_move.replacen("<id> 0", "<id> 1", 1), "pawn green 1 is on the board twice"),
        (
            "<!DOCTYPE x [<!ENTITY a \"b\">]>\n".to_owned(),
            "DTDs and entity definitions are refused",
        ),
        (format!("<start-game>{}", " ".repeat(1 << 20)), "longer than the limit of 65536 bytes"),
        ("<start-game> <&> </start-game>\n".to_owned(), "at byte"),
    ] {
        let reply = Peer::dial(&address).send(input).read_until_closed();
        assert!(
            reply.starts_with("<error> ")
                && reply.ends_with(" </error>\n")
                && reply.contains(cause),
            "{reply}"
        );
        assert_eq!((reply.lines().count(), reply.matches('<').count()), (1, 2), "{reply}");
    }
    assert!(
        Peer::dial(&address)
            .send_and_read_all("<start-game> re")
            .contains("closed in the middle of a message")
    );
    assert!(bystander.send(do_move).line().starts_with("<moves> <enter-piece>"));
}

#[test]
fn a_name_from_the_strategy_stays_text() {
    let folder = tempfile::tempdir().unwrap();
    let mut command = command(folder.path(), "strategy parcheesi --listen 0 --name");
    command.arg("a <b> &\nc");
    let mut strategy = Server::spawn(command, folder);
    let mut gateway = Server::gateway(&strategy.address("strategy", ""), "--no-fallback");
    assert_eq!(
        Peer::dial(&gateway.address("gateway", "")).send_and_read_all(START),
        "<name> a &lt;b&gt; &amp;&#10;c </name>\n"
    );
    // One id names the game from the socket to the strategy.
    assert_eq!(
        gateway.logged(&["a game begins"])["game_id"],
        strategy.logged(&["a game begins"])["game_id"]
    );
}

#[test]
fn santorini_is_answered_in_the_specs_words() {
    let mut up = Server::up("");
    let address = up.address("gateway", "santorini");
    let replies =
        Peer::dial(&address).send_and_read_all(SANTORINI_GAME.replace('\n', "") + "[\"Register\"]");
    let replies: Vec<&str> = replies.lines().collect();
    assert_eq!(
        [replies[0], replies[2], replies[3], replies[4]],
        ["\"Turnwire\"", r#"["blue1",["E"]]"#, "\"OK\"", &format!("{REFUSAL:?}")]
    );
    up.logged(&["nothing may follow Game Over"]);
    for endless in ["[".repeat(33), format!("[\"{}", "x".repeat(70_000))] {
        assert_eq!(
            Peer::dial(&address).send(endless).read_until_closed(),
            format!("{REFUSAL:?}\n")
        );
    }
}

#[test]
fn with_no_strategy_it_falls_back_or_says_what_to_do() {
    let nobody = free_port().to_string();
    let mut gateway = Server::gateway(&nobody, "--deadline 300ms");
    assert_answered_legally(
        PARCHEESI_GAME,
        &Peer::dial(&gateway.address("gateway", "")).send_and_read_all(PARCHEESI_GAME),
    );
    assert_eq!((gateway.metric("fallbacks_total"), gateway.metric("live_replicas")), (2, 0));
    assert!(gateway.get("/healthz").contains("200 OK"));
    gateway.logged(&["turnwire strategy parcheesi", "--parcheesi-strategy"]);

    let mut strict = Server::gateway(&nobody, "--deadline 300ms --no-fallback");
    let reply = Peer::dial(&strict.address("gateway", "")).send_and_read_all(START);
    assert!(reply.starts_with("<error> the strategy gave no answer"), "{reply}");
}

#[test]
fn each_limit_closes_with_its_cause() {
    let mut up =
        Server::up("--max-connections 2 --max-message 100 --message-time 200ms --idle-time 2s");
    let address = up.address("gateway", "parcheesi");
    let mut idlers = [(); 2].map(|()| Peer::dial(&address));
    for idler in &mut idlers {
        assert_eq!(idler.send(START).line(), NAME);
    }
    assert!(Peer::dial(&address).send(START).read_until_closed().contains("--max-connections"));
    assert!(
        idlers[0].send("<start-game>").read_until_closed().contains("not finished within 200ms")
    );
    assert!(idlers[1].read_until_closed().contains("no message came for 2s"));
    drop(idlers);
    eventually(|| up.metric("open_games") == 0);
    assert!(Peer::dial(&address).send_and_read_all(PARCHEESI_GAME).contains("limit of 100 bytes"));
    eventually(|| up.metric("refusals_total") == 4);
}

#[test]
fn a_peer_that_never_reads_is_dropped() {
    let mut up = Server::up(&format!("--write-time 100ms --name {}", "x".repeat(1000)));
    let mut peer = Peer::dial(&up.address("gateway", "parcheesi"));
    _ = peer.0.get_mut().write_all(START.repeat(20_000).as_bytes());
    up.logged(&["the peer read nothing for 100ms"]);
}

#[test]
fn a_silent_peer_is_taken_for_a_player_and_the_log_names_the_setting() {
    let mut up = Server::up("");
    let mut peer = Peer::dial(&up.address("gateway", "parcheesi"));
    up.logged(&["TURNWIRE_PARCHEESI_PLAYERS_PORT=8000"]);
    assert_eq!(peer.send(START).line(), NAME);
}

#[test]
fn the_gateway_joins_an_administrator_game_after_game() {
    let ports = [(); 3].map(|()| free_port());
    let [parcheesi, santorini, tablut] = ports;
    let _up = Server::up(&format!(
        "--move-time 2ms --idle-time 1ms --parcheesi-server {parcheesi} --santorini-server localhost:{santorini} --tablut-server {tablut} --tablut-role BLACK"
    ));
    for players in [
        format!("parcheesi listen://{parcheesi} random random random"),
        format!("santorini listen://{santorini} random"),
        format!("tablut random listen://{tablut}"),
    ] {
        let result = run(&format!("match {players} --games 3 --json")).expect_status(0);
        assert_eq!(result.column("forfeits").iter().sum::<u64>(), 0, "{}", result.log);
    }
}
