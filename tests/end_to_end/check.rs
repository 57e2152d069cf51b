//! `check`, against players and administrators with one fault each.

use std::io::{BufRead, Write};
use std::net::TcpStream;

use serde_json::Value;
use turnwire_core::{Answer, Checkable, Question};
use turnwire_parcheesi::Parcheesi;
use turnwire_santorini::{Move, Play, Santorini};
use turnwire_tablut::Tablut;

use crate::referee::FAULTY_PLAYERS;
use crate::support::*;

pub fn with_status<'a>(report: &'a Value, status: &str) -> Vec<&'a Value> {
    report["checks"].as_array().unwrap().iter().filter(|check| check["status"] == status).collect()
}

#[track_caller]
fn assert_caught(game: &str, player: &str, kind: &str, reason: &str) {
    let report = run(&format!("check {game} {player} --games 1 --reply-limit 1s --json"))
        .expect_status(1)
        .json();
    let is_it = |failure: &&Value| {
        failure["kind"] == kind && failure["problem"].as_str().unwrap().contains(reason)
    };
    let failure = with_status(&report, "failed")
        .into_iter()
        .find(is_it)
        .unwrap_or_else(|| panic!("no {reason} in {report:#}"));
    assert!(
        failure["legal_answer"].is_string()
            && failure["sent"].is_string()
            && failure["received"].is_string()
    );
    assert!(kind != "illegal" || failure["board"].is_string());
}

#[test]
fn our_own_players_pass() {
    let mut up = Server::up("--engine random");
    for game in ["parcheesi", "santorini", "tablut"] {
        for player in [
            "best".to_owned(),
            format!("grpc://{}", up.address("strategy", game)),
            format!("tcp://{}", up.address("gateway", game)),
        ] {
            let report =
                run(&format!("check {game} {player} --games 1 --json")).expect_status(0).json();
            assert_eq!(
                with_status(&report, "passed").len(),
                report["checks"].as_array().unwrap().len(),
                "{report:#}"
            );
        }
    }
}

#[test]
fn each_kind_of_fault_is_caught_and_named() {
    for (kind, reason, behaviour) in FAULTY_PLAYERS {
        assert_caught("parcheesi", &scripted_player(behaviour), kind, reason);
    }
    assert_caught(
        "parcheesi",
        &scripted_player::<Parcheesi>(|_, reply| Some(reply.repeat(2))),
        "unreadable",
        "when nothing more was asked",
    );
    let never_builds: Behaviour<Santorini> = |question, reply| match question.fallback() {
        Answer::Move(Move::Play(play)) => {
            Some(answer_bytes(question, &Answer::Move(Move::Play(Play { build: None, ..play }))))
        }
        _ => Some(reply),
    };
    assert_caught("santorini", &scripted_player(never_builds), "illegal", "must build");
    let stands_still: Behaviour<Tablut> = |question, reply| match question.fallback() {
        Answer::Move(step) => Some(answer_bytes(
            question,
            &Answer::Move(turnwire_tablut::Move { to: step.from, ..step }),
        )),
        _ => Some(reply),
    };
    assert_caught(
        "tablut",
        &scripted_player(stands_still),
        "illegal",
        "must move to another square",
    );
}

#[test]
fn a_player_that_skips_its_bonuses_fails_those_scripts_by_name() {
    let behaviour: Behaviour<Parcheesi> = |question, reply| match question.fallback() {
        Answer::Move(turn) => {
            let dice: Vec<_> =
                turn.iter().copied().take_while(|step| step.distance() < Some(10)).collect();
            Some(answer_bytes(question, &Answer::Move(dice.as_slice().try_into().unwrap())))
        }
        _ => Some(reply),
    };
    let report = run(&format!("check parcheesi {} --games 0 --json", scripted_player(behaviour)))
        .expect_status(1)
        .json();
    let names: Vec<_> = with_status(&report, "failed")
        .iter()
        .map(|failure| failure["name"].as_str().unwrap())
        .collect();
    assert_eq!(names, ["entering bops, even on a safety", "a bop earns 20", "going home earns 10"]);
}

#[test]
fn a_reply_outside_the_specs_form_passes_with_one_warning() {
    let behaviours: [(Behaviour<Parcheesi>, &str); 2] = [
        (|_, reply| Some(reply.trim_ascii_end().to_vec()), "does not end with a newline"),
        (
            |question, reply| {
                Some(if matches!(question, Question::Notify(_)) {
                    b"<void/>\n".to_vec()
                } else {
                    reply
                })
            },
            "form is <void> </void>",
        ),
    ];
    for (behaviour, warning) in behaviours {
        let result = run(&format!("check parcheesi {} --games 0", scripted_player(behaviour)))
            .expect_status(0);
        assert_eq!(result.out.matches(warning).count(), 1, "{}", result.out);
    }
}

#[test]
fn junit_escapes_what_the_player_sent() {
    let player = scripted_player::<Parcheesi>(|_, _| Some(b"]]><x>\x1b\n".to_vec()));
    let xml = run(&format!("check parcheesi {player} --games 0 --junit")).expect_status(1).out;
    assert!(
        xml.contains("tests=\"22\" failures=\"22\"")
            && xml.contains(r"received: ]]&gt;&lt;x&gt;\u{1b}"),
        "{xml}"
    );
}

fn our_referee_passes<G: Checkable>() {
    let port = free_port();
    let seats: Vec<String> = G::PORTS
        .iter()
        .map(|course_port| format!("listen://{}", port + course_port - G::PORTS[0]))
        .collect();
    let _referee =
        Server::start(&format!("match {} {} --games 100 --seed 1", G::NAME, seats.join(" ")));
    let report = run(&format!("check {} tcp://{port} --administrator --json", G::NAME))
        .expect_status(0)
        .json();
    assert_eq!(with_status(&report, "passed").len(), 1 + G::ILLEGAL_MOVE_KINDS.len(), "{report:#}");
}

#[test]
fn our_referee_passes_as_an_administrator() {
    our_referee_passes::<Parcheesi>();
    our_referee_passes::<Santorini>();
    our_referee_passes::<Tablut>();
}

fn relay_lines(from: Peer, mut to: TcpStream, change: fn(String) -> String) {
    for line in from.0.lines().map_while(Result::ok) {
        if to.write_all((change(line) + "\n").as_bytes()).is_err() {
            break;
        }
    }
    _ = to.shutdown(std::net::Shutdown::Both);
}

/// Checks our referee through a relay that corrupts the lines that it sends.
fn check_corrupted_administrator(to_player: fn(String) -> String) -> Value {
    let port = free_port();
    let mut referee = Server::start(&format!(
        "match parcheesi {} --games 100 --seed 1",
        format!("listen://{port} ").repeat(4)
    ));
    let address = referee.address("referee", "");
    let relay = serve(move |player| {
        let referee = Peer::dial(&address);
        let player_socket = player.0.get_ref().try_clone().unwrap();
        let referee_socket = referee.0.get_ref().try_clone().unwrap();
        std::thread::spawn(move || relay_lines(referee, player_socket, to_player));
        relay_lines(player, referee_socket, |line| line);
    });
    run(&format!("check parcheesi tcp://{relay} --administrator --startup 2s --json"))
        .expect_status(1)
        .json()
}

#[test]
fn an_administrators_first_wrong_board_or_dice_is_reported() {
    type Corruption = fn(String) -> String;
    let cases: [(Corruption, &str); 2] = [
        (
            |line| line.replace("<loc> 30 <", "<loc> 2 <"),
            "the board does not follow from the last move",
        ),
        (
            |line| line.replace("<die> 6 </die> <die> 1 </die> </dice>", "<die> 6 </die> </dice>"),
            "no roll gives",
        ),
    ];
    for (corrupt, problem) in cases {
        let report = check_corrupted_administrator(corrupt);
        assert!(
            with_status(&report, "failed")[0]["problem"].as_str().unwrap().contains(problem),
            "{report:#}"
        );
    }
}

#[test]
fn an_administrator_that_lets_an_illegal_move_pass_is_reported() {
    let mut check = Server::start(&format!(
        "check parcheesi listen://{} --administrator --startup 1s --json",
        free_port()
    ));
    // It holds the other seats itself, and asks again whatever the answer was.
    for _ in 0..2 {
        let mut player = Peer::dial(&check.address("referee", ""));
        let mut game = PARCHEESI_GAME.lines();
        let start = game.next().unwrap();
        let roll = game.next().unwrap();
        for line in [start, roll, roll] {
            let is_sent = writeln!(player.0.get_mut(), "{line}").is_ok();
            if !is_sent || player.0.skip_until(b'\n').is_err() {
                break;
            }
        }
    }
    let report = check.finish().expect_status(1).json();
    let failure = with_status(&report, "failed")[0];
    assert!(
        failure["problem"].as_str().unwrap().contains("it asked the same player to move again"),
        "{report:#}"
    );
}

#[test]
fn tablut_replies_that_would_crash_the_official_server_fail_though_our_referee_takes_them() {
    fn frame(body: &str) -> Vec<u8> {
        [&(body.len() as u32).to_be_bytes(), body.as_bytes()].concat()
    }
    for (name, step, status) in [
        ("'Team Ada'", "{'from': 'FROM', 'to': 'TO', 'turn': 'WHITE'}", 0),
        ("Team Ada", r#"{"from":"FROM","to":"TO"}"#, 1),
        (r#"{"name":"Ada"}"#, r#"{"from":"FROM","to":"TO"}"#, 1),
        ("Ada", r#"["FROM","TO"]"#, 1),
    ] {
        let player = serve(move |peer| {
            play_with::<Tablut>(peer, 0, |_, question| {
                Some(match question.fallback() {
                    Answer::Name(_) => frame(name),
                    Answer::Move(chosen) => frame(
                        &step
                            .replace("FROM", &chosen.from.to_string())
                            .replace("TO", &chosen.to.to_string()),
                    ),
                    Answer::Acknowledged => Vec::new(),
                })
            });
        });
        let report = run(&format!("check tablut tcp://{player} --games 1 --json"))
            .expect_status(status)
            .json();
        let failures = with_status(&report, "failed");
        assert_eq!(failures.len(), 5 * status as usize, "{report:#}");
        assert!(
            failures
                .iter()
                .all(|step| step["problem"].to_string().contains("official server crashes"))
        );
        let result =
            run(&format!("match tablut tcp://{player} random --games 1 --json")).expect_status(0);
        assert_eq!(result.column("forfeits"), [0, 0], "{}", result.log);
    }
}
