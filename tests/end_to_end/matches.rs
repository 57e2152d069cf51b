//! What a match and a tournament say of their results, and how a match is stopped and taken up.

use std::time::Duration;

use rustix::process::Signal;
use serde_json::{Value, json};
use turnwire_core::Question;
use turnwire_santorini::Santorini;

use crate::support::*;

/// A legacy player with no randomness.
fn predictable_player() -> String {
    scripted_player::<Santorini>(|_, reply| Some(reply))
}

fn slow_player() -> String {
    scripted_player::<Santorini>(|question, reply| {
        if matches!(question, Question::Choose(_)) {
            std::thread::sleep(Duration::from_millis(60));
        }
        Some(reply)
    })
}

fn tournament_file(keys: &str, players: &[&str]) -> Folder {
    let mut file = format!("game = 'santorini'\nseed = 1\n{keys}\n");
    for (player, name) in players.iter().zip(["ada", "bob", "cy"]) {
        file += &format!("[[entrant]]\nname = '{name}'\nplayer = '{player}'\n");
    }
    Folder::with(&[("cup.toml", &file)])
}

fn row<'a>(standings: &'a Value, name: &str) -> &'a Value {
    standings["players"].as_array().unwrap().iter().find(|row| row["name"] == name).unwrap()
}

/// How wide an interval is. One with an open end is infinitely wide.
fn width(estimate: &Value) -> f64 {
    let high = estimate["high"].as_f64().unwrap_or(f64::INFINITY);
    high - estimate["low"].as_f64().unwrap_or(f64::NEG_INFINITY)
}

#[test]
fn repeated_games_give_no_narrower_interval_and_no_verdict() {
    let players = format!("{} {}", predictable_player(), predictable_player());
    let once = run(&format!("match santorini {players} --games 2 --json")).json();
    let players = format!("{} {}", predictable_player(), predictable_player());
    let result = run(&format!("match santorini {players} --sprt 0,200 --json")).expect_status(0);
    let report = result.json();

    assert_eq!((&report["games"], &report["distinct_games"]), (&json!(102), &json!(2)));
    assert_eq!(report["sprt"]["accepted"], Value::Null);
    assert!((width(&report["elo"]) - width(&once["elo"])).abs() < 0.01, "{report} {once}");
    assert!(width(&report["players"][0]["win_rate"]) > 0.9, "{report}");
    for words in ["To vary them", "start from the standard opening", "blue won|white won"] {
        assert!(words.split('|').any(|words| result.out.contains(words)), "{words}: {report}");
    }
}

#[test]
fn a_placement_that_is_ignored_does_not_make_a_game_distinct() {
    let folder = Folder::with(&[("one.txt", "00000/00000/00000/00000/00000 11,33/13,31 blue")]);
    let line = "match santorini best best --nodes 200 --games 12 --openings one.txt --json";
    assert_eq!(folder.run(line).expect_status(0).json()["distinct_games"], 2);
}

#[test]
fn a_tournament_counts_its_repeats() {
    let folder = tournament_file("games = 40", &[&predictable_player(), &predictable_player()]);
    let result = folder.run("tournament cup.toml --json").expect_status(0);
    let standings = result.json();

    assert_eq!((&standings["games"], &standings["distinct_games"]), (&json!(40), &json!(2)));
    assert!(width(&row(&standings, "ada")["elo"]) > 500.0, "{standings}");
    assert!(result.log.contains("start from the standard opening"), "{}", result.log);
    assert!(folder.run("tournament cup.toml --standings").out.contains("Only 2 of the 40 games"));
}

#[test]
fn a_test_against_nobody_is_an_error_and_a_plain_match_is_marked() {
    for absent in
        ["grpc://{}", "tcp://{}", "'exec:exit 1 # {port}'", "'exec-grpc:sleep 9 # {port}'"]
    {
        let absent = absent.replace("{}", &free_port().to_string());
        let line = format!("match santorini random {absent} --startup 100ms");
        let folder = Folder::with(&[]);

        let test = folder.run(&format!("{line} --sprt")).expect_status(1);
        assert!(test.out.is_empty() && test.log.contains("cannot be reached"), "{}", test.log);
        let plain = folder.run(&format!("{line} --games 2")).expect_status(0);
        assert!(plain.out.ends_with("to +inf), mostly by forfeits\n"), "{}", plain.out);
    }
}

#[test]
fn an_absent_entrant_is_marked_and_widens_nobodys_interval() {
    let alone = tournament_file("games = 40", &["random", "random"]);
    let alone = alone.run("tournament cup.toml --json").expect_status(0).json();
    let absent = format!("tcp://{}", free_port());
    let folder = tournament_file("games = 40\nstartup = '50ms'", &["random", "random", &absent]);
    let together = folder.run("tournament cup.toml --json --csv out.csv").expect_status(0).json();

    let ratio = width(&row(&together, "ada")["elo"]) / width(&row(&alone, "ada")["elo"]);
    assert!((0.9..1.05).contains(&ratio), "{alone} {together}");
    assert_eq!(row(&together, "ada")["mostly_forfeits"], false);
    assert_eq!(row(&together, "cy")["mostly_forfeits"], true);
    assert_eq!(row(&together, "cy")["elo"]["low"], Value::Null);
    let csv = folder.read("out.csv");
    assert_eq!(csv.lines().last().unwrap().split(',').nth(8), Some(""), "{csv}");
}

#[test]
fn the_report_explains_a_result_by_seat_by_pair_and_by_time() {
    let line = "match santorini best random --nodes 500 --names new,old --games 6 --seed 1 --json";
    let report = run(line).expect_status(0).json();
    let all_won = json!({"wins": 3, "draws": 0, "losses": 0});
    let new = &report["players"][0];

    assert_eq!(new["name"], "new");
    assert_eq!(new["by_seat"], json!({"blue": all_won, "white": all_won}));
    assert_eq!(report["pairs"], json!({"won": 3, "split": 0, "lost": 0}));
    assert_eq!(report["elo"]["high"], Value::Null);
    assert!(
        Some(0.0) < new["mean_ms"].as_f64() && new["mean_ms"].as_f64() < new["max_ms"].as_f64()
    );
}

#[test]
fn a_player_that_made_no_move_has_no_time() {
    let absent = format!("tcp://{}", free_port());
    let line = format!("match santorini random {absent} --games 1 --startup 50ms");
    let out = run(&line).out;
    assert!(out.contains("no moves") && !out.contains("0.0ns"), "{out}");
}

#[test]
fn a_player_that_overruns_its_move_time_is_named() {
    let line = format!("match santorini random {} --names ada,bob --move-time 20ms", slow_player());
    let out = run(&format!("{line} --games 1")).expect_status(0).out;
    assert!(out.contains("bob overran its move time of 20 ms"), "{out}");

    let folder = tournament_file("games = 1\nmove-time = '20ms'", &["random", &slow_player()]);
    folder.run("tournament cup.toml").expect_status(0);
    let out = folder.run("tournament cup.toml --standings").expect_status(0).out;
    assert!(out.contains("bob overran its move time of 20 ms"), "{out}");
}

#[test]
fn a_game_that_reaches_the_cap_is_a_draw_and_says_so() {
    let dials =
        |game| format!("'exec:{TURNWIRE} play {game} --role {{role}} --dial {{port}} --as random'");
    for players in [
        format!("tablut {} random", dials("tablut")),
        format!("santorini {} random", predictable_player()),
        "parcheesi random random random random".to_owned(),
    ] {
        let folder = Folder::with(&[]);
        let line = format!("match {players} --max-moves 3 --games 2 --store turnwire.db --json");
        let result = folder.run(&line).expect_status(0);
        assert!(result.column("draws").iter().all(|&draws| draws == 2), "{}", result.out);
        assert!(!result.log.contains("WARN"), "{}", result.log);
        assert_eq!(result.json()["capped_games"], 2);
        assert!(folder.run("replay 2").out.contains("reached the cap of 3 moves"));
    }

    let folder = tournament_file("max-moves = 3", &["random", "random"]);
    assert!(folder.run("tournament cup.toml").out.contains("made a draw of 2 of the games"));
}

fn start_in(folder: &Folder, line: &str) -> Server {
    Server::spawn(folder.command(line), tempfile::tempdir().unwrap())
}

/// Runs `line` until the store has the game with this `number`, and then sends it `signal`.
fn stop_after_game(folder: &Folder, line: &str, number: u64, signal: Signal) -> RunResult {
    let running = start_in(folder, line);
    eventually(|| folder.run(&format!("replay {number}")).status == Some(0));
    running.process.signal(signal);
    running.finish()
}

#[test]
fn a_stopped_match_prints_its_result_and_the_same_command_goes_on_from_there() {
    let folder = Folder::with(&[]);
    let players = "match santorini easy random --nodes 100 --jobs 2 --json";
    let line = |games: u64| format!("{players} --store turnwire.db --games {games}");

    let first =
        stop_after_game(&folder, &line(1_000_000), 3, Signal::INT).expect_status(130).json();
    assert_eq!(first["interrupted"], true);
    let played = first["games"].as_u64().unwrap();
    stop_after_game(&folder, &line(1_000_000), played + 3, Signal::KILL);

    let newest = folder.run("replay").out;
    let stored: u64 = newest.lines().nth(1).unwrap().split(' ').next().unwrap().parse().unwrap();
    let games = stored + 5;
    let whole = folder.run(&line(games)).expect_status(0);
    let unbroken = folder.run(&format!("{players} --games {games} --seed {}", first["seed"]));
    assert_eq!(whole.json_without_times(), unbroken.json_without_times());
    folder.run(&format!("replay {games}")).expect_status(0);
    folder.run(&format!("replay {}", games + 1)).expect_status(2);

    // A match that has ended is played anew, since a player may have been rebuilt.
    folder.run(&line(2)).expect_status(0);
    folder.run(&format!("replay {}", games + 2)).expect_status(0);
    assert!(!folder.has("turnwire.db-match.1.lock"));
}

#[test]
fn another_match_or_one_that_still_runs_is_not_taken_up() {
    let folder = Folder::with(&[]);
    let line = "match santorini random random --store turnwire.db --json --games";
    let running = start_in(&folder, &format!("{line} 1000000 --seed 1"));
    eventually(|| folder.run("replay 1").status == Some(0));

    let mut beside = start_in(&folder, &format!("{line} 1000000 --seed 1 --web-listen 0"));
    beside.address("web", "");
    for server in [running, beside] {
        server.process.signal(Signal::INT);
        assert!(!server.finish().expect_status(130).log.contains("goes on"));
    }

    // With another seed it is another match, which has only its own games.
    let mut other = start_in(&folder, &format!("{line} 1000000 --seed 2 --web-listen 0"));
    other.address("web", "");
    other.process.signal(Signal::INT);
    assert_eq!(other.finish().expect_status(130).json()["seed"], 2);
}

#[test]
fn a_match_is_shown_live_with_no_store() {
    let line =
        "match tablut best best --names ada,bob --games 1000 --move-time 20ms --web-listen 0";
    let mut running = Server::start(line);
    let address = running.address("web", "");
    let request = "GET /api/live HTTP/1.0\r\nHost: localhost\r\n\r\n";
    eventually(|| Peer::dial(&address).send(request).read_until_closed().contains("ada"));
    assert_eq!(std::fs::read_dir(running.folder.path()).unwrap().count(), 0);
}

#[test]
fn a_strategy_is_started_by_its_command_for_each_game() {
    for (game, others) in
        [("parcheesi", "front back random"), ("santorini", "easy"), ("tablut", "easy")]
    {
        let folder = Folder::with(&[]);
        let started = format!("'exec-grpc:{TURNWIRE} strategy {game} --listen {{port}}'");
        let flags = "--nodes 100 --games 2 --jobs 2 --seed 1 --logs logs --json";

        let by_grpc =
            folder.run(&format!("match {game} {started} {others} {flags}")).expect_status(0);
        let built_in = folder.run(&format!("match {game} best {others} {flags}")).expect_status(0);
        assert_eq!(by_grpc.column("forfeits")[0], 0, "{}", by_grpc.log);
        assert_eq!(
            by_grpc.json()["players"][0]["by_seat"],
            built_in.json()["players"][0]["by_seat"]
        );

        let log = std::fs::read_dir(folder.0.path().join("logs")).unwrap().next().unwrap();
        let log = std::fs::read_to_string(log.unwrap().path()).unwrap();
        assert_eq!(log.matches("a game begins").count(), 2, "{log}");
    }
}
