//! Flags, variables and exit statuses.

use crate::support::*;

#[test]
fn wrong_usage_is_status_2_and_names_the_cause() {
    for (line, cause) in [
        ("match chess best best", "invalid value 'chess'"),
        ("match parcheesi best best", "parcheesi takes 4 players, not 2"),
        (
            "match tablut best wizard",
            "tablut has no engine 'wizard'; it has best, medium, easy, random",
        ),
        ("match tablut best ftp://x", "a player is an engine's name"),
        ("match tablut best best --move-time soon", "expected a time such as 100ms"),
        ("match santorini course best", "strategy.config is missing"),
        ("play tablut PURPLE 60 localhost", "a role in tablut is white or black"),
        ("perft parcheesi 2", "has dice"),
        ("up --engine wizard", "no game has an engine called 'wizard'"),
        ("replay", "there is no store"),
    ] {
        let result = run(line).expect_status(2);
        assert!(result.log.contains(cause) && result.out.is_empty(), "{line}: {}", result.log);
    }
}

#[test]
fn a_port_in_use_says_what_to_do() {
    let taken = serve(drop);
    for (line, flag) in [
        ("gateway --parcheesi-listen", "--parcheesi-listen"),
        ("strategy tablut --listen", "--listen"),
    ] {
        let log = run(&format!("{line} {taken}")).expect_status(1).log;
        assert!(
            log.contains(flag)
                && log.contains("stop the program that has the port, or choose another"),
            "{log}"
        );
    }
}

#[test]
fn a_flag_beats_a_variable_and_an_empty_variable_is_unset() {
    let games = |flags: &str, value| {
        let mut command =
            command(&std::env::temp_dir(), &format!("match tablut random random {flags}"));
        RunResult::from(
            command.env("TURNWIRE_GAMES", value).env("TURNWIRE_JSON", "1").output().unwrap(),
        )
        .expect_status(0)
        .json()["games"]
            .clone()
    };
    assert_eq!([games("--games 1", "2"), games("", "2"), games("", "")], [1, 2, 4]);
}

#[test]
fn perft_ends_with_the_count_alone() {
    assert!(run("perft santorini 3").expect_status(0).out.ends_with("\n70232\n"));
    assert!(run("perft tablut 3").expect_status(0).out.ends_with("\n248456\n"));
}

#[test]
fn health_tells_a_server_from_none() {
    let mut up = Server::up("");
    run(&format!("health {}", up.address("metrics", ""))).expect_status(0);
    run(&format!("health {}", free_port())).expect_status(1);
}

#[test]
fn the_gateway_bench_compares_both_ways() {
    let out = run("bench gateway --turns 200 --at-once 2").expect_status(0).out;
    let rows: Vec<Vec<&str>> =
        out.lines().skip(1).map(|row| row.split_whitespace().collect()).collect();
    assert_eq!(rows.len(), 3, "{out}");
    // Turns a second, and the median and the 99th percentile of a turn's time in microseconds.
    let figures = |row: usize, way: &str| -> [f64; 3] {
        assert_eq!(rows[row][..2], ["2", way], "{out}");
        [2, 3, 4].map(|column| rows[row][column].parse().unwrap())
    };
    let direct = figures(0, "direct");
    let gateway = figures(1, "gateway");
    let ratios = figures(2, "ratio");

    for [turns_per_second, median, slowest] in [direct, gateway] {
        assert!(turns_per_second > 0.0 && 0.0 < median && median <= slowest, "{out}");
        // Half of the turns take the median or longer, and only two are played at once.
        assert!(turns_per_second * (median / 2.0) / 1e6 <= 2.1, "{out}");
    }
    for column in 0..3 {
        // The figures are printed as whole numbers, and their ratio to two places.
        let lowest = (gateway[column] - 0.5) / (direct[column] + 0.5) - 0.005;
        let highest = (gateway[column] + 0.5) / (direct[column] - 0.5) + 0.005;
        assert!((lowest..=highest).contains(&ratios[column]), "{out}");
    }
}

#[test]
fn the_protos_are_written_as_they_are_in_the_repository() {
    let folder = tempfile::tempdir().unwrap();
    let write = |line| RunResult::from(command(folder.path(), line).output().unwrap());
    let out = write("proto --out new/folder").expect_status(0).out;
    assert_eq!(out.lines().count(), 5);
    for path in out.lines() {
        let original = std::fs::read(path.replacen("new/folder", "proto", 1)).unwrap();
        assert_eq!(std::fs::read(folder.path().join(path)).unwrap(), original);
    }
    std::fs::write(folder.path().join("turnwire"), "a program").unwrap();
    assert!(write("proto --out .").expect_status(1).log.contains("cannot write"));
}

#[test]
fn completions_know_the_commands_and_each_games_flags() {
    for shell in ["bash", "zsh", "fish", "powershell"] {
        let script = run(&format!("completions {shell}")).expect_status(0).out;
        assert!(script.contains("tournament") && script.contains("tablut-time-limit"), "{shell}");
    }
}

#[test]
fn the_help_begins_with_what_turnwire_does() {
    let help = run("--help").expect_status(0).out;
    assert!(help.starts_with("Plays, referees and grades"), "{help}");
    assert!(help.starts_with(env!("CARGO_PKG_DESCRIPTION")), "{help}");
    assert!(!help.contains("legacy wire"), "{help}");
}
