//! `analyze`, `review`, `check --suite` and `replay --import`.

use std::fs;

use rusqlite::Connection;
use serde_json::Value;

use crate::support::*;

const WIN_IN_ONE: &str = "23000/00000/00000/00000/00000 00,22/44,43 blue";
const REVIEW: &str = "review --player random --nodes 200 --json";
/// White moves once, and black then sends no move.
const LOG: &str = "\
Dec 02, 2020 5:44:03 PM domain.GameAshtonTablut <init>
FINE: Players:\tAda\tvs\tBob
Dec 02, 2020 5:44:03 PM domain.GameAshtonTablut <init>
FINE: Stato:
OOOBBBOOO\nOOOOBOOOO\nOOOOWOOOO\nBOOOWOOOB\nBBWWKWWBB\nBOOOWOOOB\nOOOOWOOOO\nOOOOBOOOO\nOOOBBBOOO\n-\nW
Dec 02, 2020 5:44:28 PM domain.GameAshtonTablut checkMove
FINE: Turn: W Pawn from e3 to h3
Dec 02, 2020 5:44:28 PM domain.GameAshtonTablut checkMove
FINE: Stato:
OOOBBBOOO\nOOOOBOOOO\nOOOOOOOWO\nBOOOWOOOB\nBBWWKWWBB\nBOOOWOOOB\nOOOOWOOOO\nOOOOBOOOO\nOOOBBBOOO\n-\nB
Dec 02, 2020 5:44:29 PM domain.GameAshtonTablut checkMove
FINE: Turn: B Pawn from null to null
";

fn folder_with_games() -> Folder {
    let folder = Folder::with(&[]);
    for players in
        ["santorini easy random", "tablut easy random", "parcheesi easy easy easy random"]
    {
        folder
            .run(&format!("match {players} --games 2 --seed 1 --store turnwire.db"))
            .expect_status(0);
    }
    folder
}

#[test]
fn a_position_gets_the_same_analysis_however_it_is_given() {
    let folder = Folder::with(&[("saved.txt", &format!("\u{feff}{WIN_IN_ONE}\r\n"))]);
    let analyze = |position: &str| {
        folder
            .run(&format!("analyze santorini {position} --nodes 500 --json"))
            .expect_status(0)
            .json()
    };
    let quoted = analyze(&format!("'{WIN_IN_ONE}'"));
    let best = &quoted["moves"][0];
    assert_eq!((best["move"].as_str(), best["wins_in"].as_u64()), (Some("1:E"), Some(1)));
    assert_eq!(quoted["moves"].as_array().unwrap().len(), 5);
    assert_eq!((analyze(WIN_IN_ONE), analyze("saved.txt")), (quoted.clone(), quoted.clone()));

    let stdin = fs::File::open(folder.0.path().join("saved.txt")).unwrap();
    let piped =
        folder.command("analyze santorini - --nodes 500 --json").stdin(stdin).output().unwrap();
    assert_eq!(serde_json::from_slice::<Value>(&piped.stdout).unwrap(), quoted);
}

#[test]
fn a_position_that_cannot_be_analysed_is_refused_with_its_cause() {
    let folder = folder_with_games();
    for (arguments, cause) in [
        ("santorini 23000/00000/00000/00000/00000 00,00/44,43 blue", "two workers stand on"),
        ("tablut 1:3", "game 1 is one of santorini"),
        ("santorini 1:999", "none is number 999"),
        ("santorini 99:1", "has no game 99"),
        ("tablut --engine random", "cannot rank moves"),
        ("tablut --seat green", "white or black"),
        ("tablut -", "stdin holds no position"),
    ] {
        let log = folder.run(&format!("analyze {arguments}")).expect_status(2).log;
        assert!(log.contains(cause), "{arguments}: {log}");
    }
    let log = folder.run("review --player Random").expect_status(2).log;
    assert!(log.contains("no game of 'Random'") && log.contains("'random'"), "{log}");
}

#[test]
fn a_review_is_the_same_on_any_number_of_cores_and_is_kept() {
    let (first, second) = (folder_with_games(), folder_with_games());
    let report = first.run(&format!("{REVIEW} --jobs 1")).expect_status(0).json();
    assert_eq!(second.run(REVIEW).json(), report);
    assert_eq!(first.run(REVIEW).json(), report);
    assert_eq!(report["games"], 6);

    let mistakes = report["mistakes"].as_array().unwrap();
    assert!(mistakes.is_sorted_by(|worse, next| worse["loss"].as_f64() >= next["loss"].as_f64()));
    for mistake in mistakes {
        let (name, game, number) =
            (mistake["game_name"].as_str().unwrap(), &mistake["game"], &mistake["move"]);
        let analysis =
            first.run(&format!("analyze {name} {game}:{number} --nodes 1 --json")).json();
        assert_eq!(analysis["position"], mistake["position"]);
    }

    // A kept review is used as it is, but not for other nodes.
    let store = Connection::open(first.0.path().join("turnwire.db")).unwrap();
    store.execute("UPDATE reviews SET result = '[]'", []).unwrap();
    assert_eq!(first.run(REVIEW).json()["games"], 0);
    assert_eq!(first.run(&REVIEW.replace("200", "1")).json()["games"], 6);
}

#[test]
fn a_suite_is_put_to_a_legacy_program_in_each_game() {
    let suite = format!(
        "santorini ; {WIN_IN_ONE} ; 1:E\n\
         santorini ; 00000/00000/00000/00000/00000 11,13/31,33 white ; 2:S:W # an odd move\n\
         tablut ; ........./........./.BK....../........./....T..../........./...B...../........./......... black ; d7-d3\n\
         parcheesi ; S,S,S,S/H,H,H,r4/S,S,S,S/S,S,S,S red dice=3,6 ; 3:r4+3\n"
    );
    let folder = Folder::with(&[("suite.txt", &suite)]);
    let check = |game: &str, role: &str| {
        let turnwire = env!("CARGO_BIN_EXE_turnwire");
        let player = format!("exec:{turnwire} play {game} {role} --dial {{port}} --as medium");
        folder.run(&format!("check {game} '{player}' --suite suite.txt"))
    };
    assert!(check("parcheesi", "").expect_status(0).out.contains("1 ok"));
    assert!(check("tablut", "--role {role}").expect_status(0).out.contains("1 ok"));
    let out = check("santorini", "").expect_status(1).out;
    assert!(out.contains("ok    line 1") && out.contains("FAIL  an odd move"), "{out}");
}

#[test]
fn logs_are_imported_once_and_a_wrong_one_stops_no_other() {
    let folder = Folder::with(&[("windows.txt", &LOG.replace('\n', "\r\n"))]);
    let logs = folder.0.path().join("logs");
    fs::create_dir(&logs).unwrap();
    fs::write(logs.join("_Ada_vs_Bob_1606927443041_gameLog.txt"), LOG).unwrap();
    fs::write(logs.join("1606927443000_systemLog.txt"), "the server's other log").unwrap();
    fs::write(logs.join("empty_gameLog.txt"), "").unwrap();

    let first = folder.run("replay --import logs").expect_status(1);
    assert!(
        first.out.starts_with("1 imported, 0 already in the store, 1 refused"),
        "{}",
        first.out
    );
    assert!(first.log.contains("empty_gameLog.txt: it has no board"), "{}", first.log);
    assert!(folder.run("replay --import windows.txt").expect_status(0).out.contains("1 already"));

    let listing = folder.run("replay").out;
    assert!(listing.contains("2020-12-02T16:44:03Z"), "{listing}");
    assert!(listing.contains("Ada (win), Bob (forfeit: unreadable)"), "{listing}");
    assert!(folder.run("replay 1").out.contains("1. white, after 25.0s: e3-h3"));
    let report = folder.run("review --player Ada --nodes 100 --json").json();
    assert_eq!(report["by_seat"][0]["moves"], 1);
}
