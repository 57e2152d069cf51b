//! Flags and files as people type them.

use crate::support::*;

const CUP: &str = r#"game = "santorini"
format = "round-robin"
games = 4
reply-limit = "60"
move-time = "500ms"
openings = "varied"

[[entrant]]
name = "a"
player = "random"

[[entrant]]
name = "b"
player = "random"
"#;
const MATCH: &str = "match santorini random random --games 2 --seed 1";

#[test]
fn a_command_may_be_in_any_letter_case() {
    let folder = Folder::with(&[]);
    let clean = folder
        .run(&format!("{MATCH} --openings varied --reply-limit none --json"))
        .expect_status(0)
        .json_without_times();
    let typed = "Match SANTORINI Random RANDOM --games 2 --seed 1 --openings Varied --reply-limit None \
                 --move-time 5MS --log-format TEXT --json";
    assert_eq!(folder.run(typed).expect_status(0).json_without_times(), clean);
    let mut up = Server::start(
        "up --engine Random --parcheesi-listen 0 --santorini-listen OFF --tablut-engine EASY",
    );
    up.address("gateway", "parcheesi");
}

#[test]
fn a_tournament_file_may_be_in_any_letter_case_and_have_numbers_for_times() {
    let standings = |text: &str| {
        Folder::with(&[("cup.toml", text)]).run("tournament cup.toml --json").expect_status(0).out
    };
    let clean = standings(CUP);
    for (from, to) in [
        ("\"santorini\"", "\" Santorini \""),
        ("round-robin", "Round Robin"),
        ("\"60\"", "60"),
        ("\"60\"", "\"None\""),
        ("\"500ms\"", "0.5"),
        ("move-time", "Move_Time"),
        ("games = 4", "games = \"4\""),
        ("varied", "VARIED"),
        ("random", "Random"),
        ("[[entrant]]\nname", "[[Entrant]]\nName"),
    ] {
        assert_eq!(standings(&CUP.replace(from, to)), clean, "{to}");
    }
    for (from, to, cause) in [
        ("\"a\"", "“a”", "curly quotes"),
        ("games = 4", "games = 4\nGames = 5", "there twice"),
        ("\"500ms\"", "\"0,5\"", "with a point"),
    ] {
        let log = Folder::with(&[("cup.toml", &CUP.replace(from, to))])
            .run("tournament cup.toml")
            .expect_status(2)
            .log;
        assert!(log.contains(cause), "{log}");
    }
}

#[test]
fn a_tilde_is_the_home_folder() {
    let folder = Folder::with(&[("cup.toml", &format!("{CUP}directory = \"~/subs\""))]);
    let home = folder.0.path().join("home");
    std::fs::create_dir_all(home.join("subs")).unwrap();
    let variables = format!("HOME={} TURNWIRE_STORE=~/a.db", home.display());
    folder.run(&format!("{variables} tournament cup.toml --html=~/site")).expect_status(0);
    assert!(folder.has("home/site/index.html") && folder.has("home/a.db") && !folder.has("~"));
}

#[test]
fn the_look_ahead_is_read_only_by_the_engines_that_use_it() {
    let folder = Folder::with(&[("strategy.config", "look-ahead: 2"), ("santorini.config", "?")]);
    folder.run(MATCH).expect_status(0);
    folder.run("check santorini easy --games 0").expect_status(0);
    assert!(
        folder
            .run("match santorini course random")
            .expect_status(2)
            .log
            .contains("strategy.config: ")
    );
    let log = folder.run("play santorini --as random --dial 0 --wait 0").expect_status(1).log;
    assert!(log.contains("cannot reach"), "{log}");
}

#[test]
fn a_file_that_a_flag_names_must_exist() {
    let folder = Folder::with(&[]);
    assert!(
        folder
            .run(&format!("{MATCH} --config stratgy.config"))
            .expect_status(2)
            .log
            .contains("stratgy.config")
    );
    assert!(
        folder.run(&format!("TURNWIRE_CONFIG=typo {MATCH}")).expect_status(0).log.contains("typo")
    );
    assert_eq!(
        folder
            .run(&format!("TURNWIRE_CONFIG=/config/strategy.config {MATCH}"))
            .expect_status(0)
            .log,
        ""
    );
}

#[test]
fn an_argument_that_would_be_misread_is_refused_with_its_cause() {
    for (line, cause) in [
        ("play parcheesi green", "no side to choose"),
        ("play santorini WHITE 60 localhost", "no side to choose"),
        ("check santorini 'python3 player.py {port}'", "exec: is missing"),
        ("check santorini 'java Player localhost:8001'", "exec: is missing"),
        ("check santorini ./player", "exec: is missing"),
        ("check santorini python3 player.py", "needs exec: before it and quotes"),
        ("check santorini player", "needs exec:"),
        ("check santorini localhost:8001", "needs tcp://"),
        ("match parcheesi easy easy easy easy --move-time 0,5", "write 0.5"),
        ("tournament cup.toml --standings --redo a", "cannot be used with --redo"),
    ] {
        let log = Folder::with(&[]).run(line).expect_status(2).log;
        assert!(log.contains(cause), "{line}: {log}");
    }
}

#[test]
fn a_flag_with_no_effect_is_warned_of_and_such_a_variable_is_ignored() {
    let folder = Folder::with(&[("cup.toml", CUP), ("strategy.config", "{}")]);
    let parcheesi = "match parcheesi random random random random --games 1";
    folder.run("tournament cup.toml").expect_status(0);
    for (line, flag, value) in [
        (MATCH, "xml", "compact"),
        (MATCH, "logs", "logs"),
        (MATCH, "port", "9"),
        (parcheesi, "openings", "varied"),
        (parcheesi, "config", "strategy.config"),
        ("check santorini tcp://0 --administrator --startup 0", "games", "2"),
        ("play parcheesi --dial 0 --wait 0", "role", "red"),
        ("play tablut white 9 0 --wait 0", "time-limit", "5"),
        ("replay 1", "player", "a"),
        ("tournament cup.toml --standings", "jobs", "2"),
    ] {
        let warning = format!("--{flag} has no effect");
        let typed = folder.run(&format!("{line} --{flag} {value}"));
        assert!(typed.log.contains(&warning), "{line}: {}", typed.log);
        let variable = format!("TURNWIRE_{}={value}", flag.to_uppercase().replace('-', "_"));
        let inherited = folder.run(&format!("{variable} {line}"));
        assert!(!inherited.log.contains(&warning) && inherited.status == typed.status, "{line}");
    }
    for line in [
        "TURNWIRE_ROLE=black check santorini random --games 0",
        "TURNWIRE_JSON=1 replay",
        "TURNWIRE_REDO=a tournament cup.toml --standings",
    ] {
        assert_eq!(folder.run(line).expect_status(0).log, "", "{line}");
    }
    let strategy = folder.command("TURNWIRE_ENGINE=course strategy tablut --listen 0");
    Server::spawn(strategy, folder.0).address("strategy", "tablut");
}

#[test]
fn a_likely_typing_mistake_is_warned_of() {
    for (time, warning) in
        [("0,5", "write 0.5"), ("500", "a bare number is seconds"), ("1s,5s", "")]
    {
        let log =
            Folder::with(&[]).run(&format!("{MATCH} --move-time {time}")).expect_status(0).log;
        assert!(log.contains(warning) && log.is_empty() == warning.is_empty(), "{time}: {log}");
    }
}

#[test]
fn an_output_path_is_made_or_refused_before_any_game() {
    let folder = Folder::with(&[("cup.toml", CUP), ("file", "")]);
    let starts = "'exec:touch started; exit 1 # {port}'";
    for line in [
        "tournament cup.toml --csv file/a.csv".to_owned(),
        "tournament cup.toml --csv .".to_owned(),
        "tournament cup.toml --csv ./cup.toml".to_owned(),
        "tournament cup.toml --csv turnwire.db".to_owned(),
        "tournament cup.toml --html file".to_owned(),
        format!("match santorini {starts} random --store file/a.db"),
        format!("match santorini {starts} random --logs file"),
        format!("check santorini {starts} --junit file/a.xml"),
        format!("check santorini {starts} --junit new/"),
    ] {
        let log = folder.run(&line).expect_status(2).log;
        assert!(log.contains("cannot write") || log.contains("would overwrite"), "{line}: {log}");
        assert!(!folder.has("started") && !folder.has("turnwire.db"), "{line}");
    }
    folder.run("tournament cup.toml --store a/b.db --csv c/d.csv --html e/f").expect_status(0);
    assert!(folder.has("a/b.db") && folder.has("c/d.csv") && folder.has("e/f/index.html"));
}

#[test]
fn the_standings_outlive_a_path_that_goes_bad_in_mid_run() {
    let file = format!(
        "{CUP}[[entrant]]\nname = \"c\"\nplayer = \"exec:mkdir -p a.csv; exit 1 # {{port}}\""
    );
    let folder = Folder::with(&[("cup.toml", &file)]);
    let result = folder.run("tournament cup.toml --csv a.csv --html site --json").expect_status(1);
    assert!(
        result.json()["games"] == 12
            && result.log.contains("a.csv")
            && folder.has("site/index.html")
    );
}
