//! `match`, `play` and `replay`.

use serde_json::Value;
use turnwire_core::Question;
use turnwire_parcheesi::Parcheesi;

use crate::support::*;

/// A Parcheesi player for each kind of fault: the kind, words of the reason, and its behaviour.
pub const FAULTY_PLAYERS: [(&str, &str, Behaviour<Parcheesi>); 6] = [
    ("illegal", "unplayed", |question, reply| {
        Some(if is_turn(question) { b"<moves/>\n".to_vec() } else { reply })
    }),
    ("unreadable", "expected moves, found 'void'", |question, reply| {
        Some(if is_turn(question) { b"<void/>\n".to_vec() } else { reply })
    }),
    ("unreadable", "expected a tag, found 'oops'", |_, _| Some(b"oops\n".to_vec())),
    ("late", "no reply within", |question, reply| {
        Some(if is_turn(question) { Vec::new() } else { reply })
    }),
    ("disconnected", "closed the connection", |question, reply| {
        (!is_turn(question)).then_some(reply)
    }),
    ("flood", "longer than the limit", |_, _| {
        Some([b"<name>".as_slice(), &[b'x'; 70_000]].concat())
    }),
];

fn is_turn(question: &Question<Parcheesi>) -> bool {
    matches!(question, Question::Choose(_))
}

#[test]
fn a_faulty_player_is_ejected_with_the_reason_and_the_game_goes_on() {
    for (kind, reason, behaviour) in FAULTY_PLAYERS {
        let result = run(&format!(
            "match parcheesi {} front back random --games 2 --reply-limit 1s --json",
            scripted_player(behaviour)
        ))
        .expect_status(0);
        assert_eq!(
            (result.column("forfeits"), result.column("wins").iter().sum::<u64>()),
            (vec![2, 0, 0, 0], 2)
        );
        assert_eq!(result.json()["players"][0]["forfeits_by_kind"][kind], 2, "{}", result.log);
        assert!(result.log.contains(reason), "{}", result.log);
    }
}

#[test]
fn a_player_that_is_not_there_forfeits_and_two_such_both_lose() {
    let port = free_port();
    let result = run(&format!(
        "match santorini grpc://{port} tcp://{port} --games 2 --startup 100ms --json"
    ))
    .expect_status(0);
    assert_eq!((result.column("forfeits"), result.column("wins")), (vec![2, 2], vec![0, 0]));
}

fn replies_in_third_game(players: &str, jobs: usize, seed: u64) -> Vec<Value> {
    let folder = Folder::with(&[]);
    let flags = format!("--nodes 600 --games 4 --jobs {jobs} --seed {seed} --store turnwire.db");
    folder.run(&format!("match {players} {flags}")).expect_status(0);
    let export = folder.run("replay 3 --json").expect_status(0).out;
    let exchanges = export.lines().skip(1).map(|line| serde_json::from_str::<Value>(line).unwrap());
    exchanges.map(|exchange| exchange["received"].clone()).collect()
}

#[test]
fn a_seed_and_nodes_give_the_same_games_on_any_number_of_jobs() {
    for players in ["parcheesi best easy random front", "santorini best best", "tablut best random"]
    {
        let alone = replies_in_third_game(players, 1, 5);
        assert_eq!(replies_in_third_game(players, 3, 5), alone, "{players}");
        assert_ne!(replies_in_third_game(players, 1, 6), alone, "{players}");
    }
}

#[test]
fn seats_rotate_over_the_same_dice() {
    let result = run("match parcheesi front front front front --games 8 --json").expect_status(0);
    assert_eq!(result.column("wins"), [2; 4]);
}

#[test]
fn a_clear_difference_stops_the_match_early() {
    let flags = "--nodes 500 --sprt 0,100 --games 1000 --jobs 2 --seed 1 --json";
    let report = run(&format!("match santorini best random {flags}")).expect_status(0).json();
    assert_eq!(report["sprt"]["accepted"], "H1");
    assert!(
        report["games"].as_u64() < Some(100) && report["elo"]["low"].as_f64() > Some(0.0),
        "{report}"
    );
}

#[test]
fn each_level_beats_the_levels_below_it() {
    let wins = run("match parcheesi best medium easy random --nodes 0 --games 400 --seed 1 --json")
        .expect_status(0)
        .column("wins");
    assert!(wins.is_sorted_by(|a, b| a > b), "{wins:?}");
}

#[test]
fn play_dials_an_administrator_and_stays_for_every_game() {
    for (game, others) in [("parcheesi", "random random random"), ("santorini", "random")] {
        let port = free_port();
        let player =
            Server::start(&format!("play {game} --dial {port} --no-fallback --move-time 1ms"));
        let result =
            run(&format!("match {game} listen://127.0.0.1:{port} {others} --games 5 --json"))
                .expect_status(0);
        assert_eq!(result.column("forfeits")[0], 0, "{}", result.log);
        assert_eq!(player.finish().expect_status(0).log.matches("a game begins").count(), 5);
    }
}

#[test]
#[cfg(unix)]
fn a_program_is_started_for_each_game_in_either_direction() {
    let dials = format!(
        "exec:{TURNWIRE} play tablut --role {{role}} --dial {{port}} --as random --no-fallback"
    );
    assert_eq!(
        run_with("match tablut random --games 2 --json", &[&dials])
            .expect_status(0)
            .column("forfeits"),
        [0, 0]
    );
    let listens = format!(
        "exec-listen:{TURNWIRE} up --engine random --santorini-listen {{port}} --parcheesi-listen off --no-fallback"
    );
    assert_eq!(
        run_with("match santorini random --games 2 --json", &[&listens])
            .expect_status(0)
            .column("forfeits"),
        [0, 0]
    );
    let result =
        run_with("match santorini random --games 1", &["exec:printf 'no \\033[31mmodule'; exit 3"])
            .expect_status(0);
    assert!(
        result.log.contains("exit status: 3; its last output: no \\u{1b}[31mmodule"),
        "{}",
        result.log
    );
}

#[test]
fn a_replay_shows_the_board_the_bytes_and_the_reason() {
    let folder = tempfile::tempdir().unwrap();
    let turnwire = |line: &str| RunResult::from(command(folder.path(), line).output().unwrap());
    turnwire(&format!(
        "match parcheesi {} random random random --games 1 --store turnwire.db",
        scripted_player(FAULTY_PLAYERS[0].2)
    ))
    .expect_status(0);
    assert!(turnwire("replay").expect_status(0).out.contains("(forfeit: illegal)"));
    let shown = turnwire("replay 1").expect_status(0).out;
    for part in [
        "green to move, with",
        "sent: <do-move>",
        "received: <moves/>",
        "FAULT: illegal move: the turn ends",
    ] {
        assert!(shown.contains(part), "{part}");
    }
    turnwire("replay 2").expect_status(2);
}
