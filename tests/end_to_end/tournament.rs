//! `tournament`, with entrants that misbehave and a teacher who changes things.

use std::fs;
use std::path::Path;

use rustix::process::Signal;
use serde_json::{Value, json};

use crate::support::*;

/// Shell programs that fail in each way: a name, the kind of forfeit, and what each does once it
/// has dialled.
const FAULTY_PROGRAMS: [(&str, &str, &str); 4] = [
    ("hangs", "late", "setsid sleep 600 & sleep 600"),
    ("crashes", "disconnected", "read -u 3; exit 3"),
    ("cheats", "illegal", r#"echo \"c\"[[0,0],[0,0]] >&3; cat <&3"#),
    ("floods", "flood", r#"printf \" >&3; yes | tr -cd y >&3"#),
];

fn entrant(name: &str, player: &str) -> String {
    format!("\n[[entrant]]\nname = {}\nplayer = {}\n", json!(name), json!(player))
}

fn engines(game: &str, keys: &str, names: &[&str]) -> String {
    format!(
        "game = \"{game}\"\nnodes = 300\n{keys}\n{}",
        names.iter().map(|name| entrant(name, "random")).collect::<String>()
    )
}

fn class(size: usize) -> String {
    let faulty_programs = FAULTY_PROGRAMS.map(|(name, _, acts)| {
        entrant(name, &format!("exec:bash -c 'exec 3<>/dev/tcp/127.0.0.1/{{port}}; {acts}'"))
    });
    let program =
        format!("exec:{TURNWIRE} play santorini --dial {{port}} --as course --no-fallback");
    let others = (6..size).map(|number| {
        entrant(&format!("student {number}"), ["random", "best", &program][number % 3])
    });
    let keys = "games = 1\nreply-limit = \"500ms\"\nstartup = \"20s\"";
    engines("santorini", keys, &["house"])
        + &faulty_programs.concat()
        + &entrant("never starts", "exec:no-such-program")
        + &others.collect::<String>()
}

struct TournamentFolder(tempfile::TempDir);

impl TournamentFolder {
    fn new(file: impl AsRef<[u8]>) -> Self {
        let tournament = Self(tempfile::tempdir().unwrap());
        fs::write(tournament.path().join("strategy.config"), r#"{"look-ahead": 1}"#).unwrap();
        tournament.save(file);
        tournament
    }

    fn path(&self) -> &Path {
        self.0.path()
    }

    fn save(&self, file: impl AsRef<[u8]>) {
        fs::write(self.path().join("class.toml"), file).unwrap();
    }

    fn run(&self, flags: &str) -> RunResult {
        command(self.path(), &format!("tournament class.toml --json {flags}"))
            .output()
            .unwrap()
            .into()
    }

    fn start(&self) -> Server {
        Server::spawn(
            command(self.path(), "tournament class.toml --jobs 2"),
            tempfile::tempdir().unwrap(),
        )
    }

    fn stored(&self) -> usize {
        RunResult::from(command(self.path(), "replay --last 9999").output().unwrap())
            .out
            .lines()
            .count()
            .saturating_sub(1)
    }

    fn has_processes(&self) -> bool {
        let folder = self.path().canonicalize().unwrap();
        fs::read_dir("/proc")
            .unwrap()
            .flatten()
            .any(|process| fs::read_link(process.path().join("cwd")).is_ok_and(|cwd| cwd == folder))
    }
}

fn row<'a>(standings: &'a Value, name: &str) -> &'a Value {
    standings["players"].as_array().unwrap().iter().find(|row| row["name"] == name).unwrap()
}

fn survives_being_killed(size: usize) {
    let unbroken = TournamentFolder::new(class(size));
    let broken = TournamentFolder::new(class(size));
    let games = size * (size - 1) / 2;
    let result = unbroken.run("--jobs 2").expect_status(0);
    for (name, kind) in FAULTY_PROGRAMS
        .map(|(name, kind, _)| (name, kind))
        .into_iter()
        .chain([("never starts", "unreachable")])
    {
        assert!(
            row(&result.json(), name)["forfeits_by_kind"][kind].as_u64() >= Some(size as u64 - 5),
            "{name}: {}",
            result.out
        );
        assert_eq!(
            result.log.contains(&format!("{name} could not be greeted")),
            name != "cheats",
            "{}",
            result.log
        );
    }
    assert!(result.log.contains("played again alone") && !unbroken.has_processes());

    for (signal, progress) in
        [(Signal::KILL, games / 5), (Signal::INT, games / 3), (Signal::KILL, games - size / 2)]
    {
        let mut running = broken.start();
        running.logged(&["games are played"]);
        eventually(|| broken.stored() >= progress);
        running.process.signal(signal);
        assert_eq!(running.finish().status, (signal == Signal::INT).then_some(130));
        if signal == Signal::INT {
            eventually(|| !broken.has_processes());
        }
    }
    assert_eq!(broken.run("").expect_status(0).json(), result.json());
    assert!(broken.stored() == games && !broken.has_processes());
}

#[test]
fn a_killed_tournament_comes_to_the_same_standings() {
    survives_being_killed(9);
}

#[test]
#[ignore = "long"]
fn long_thirty_entrants() {
    survives_being_killed(30);
}

#[test]
fn two_runs_cannot_overlap_but_others_can_share_the_store() {
    let tournament = TournamentFolder::new(
        engines("santorini", "startup = \"1h\"", &["a"])
            + &entrant("slow", "exec:touch started; sleep 600"),
    );
    let _first = tournament.start();
    eventually(|| tournament.path().join("started").exists());
    assert!(tournament.run("").expect_status(1).log.contains("already running"));
    assert_eq!(tournament.run("--standings").expect_status(0).json()["unplayed"], 2);
    RunResult::from(
        command(tournament.path(), "match tablut random random --store turnwire.db")
            .output()
            .unwrap(),
    )
    .expect_status(0);
    assert_eq!(tournament.stored(), 4);
}

#[test]
fn a_late_entrant_plays_only_its_own_games_and_other_changes_are_refused() {
    let file = |keys, names: &[&str]| engines("tablut", keys, names);
    let tournament = TournamentFolder::new(file("", &["a", "b", "c"]));
    tournament.run("").expect_status(0);
    tournament.save(file("", &["late", "c", "b", "a"]));
    assert_eq!(
        (tournament.run("").expect_status(0).column("games"), tournament.stored()),
        (vec![6; 4], 12)
    );

    let resubmitted = file("", &["c", "b", "a"]) + &entrant("late", "best");
    for (changed, named) in [
        (file("seed = 2", &["a", "b"]), "`seed` was 0 and is now 2"),
        (file("games = 1", &["a", "b"]), "`games` was 2 and is now 1, but it can only be raised"),
        (resubmitted, "--redo 'late'"),
    ] {
        tournament.save(changed);
        assert!(tournament.run("").expect_status(2).log.contains(named), "{named}");
    }
    let standings = tournament.run("--redo late").expect_status(0).json();
    assert_eq!(
        (&standings["games"], &row(&standings, "late")["rank"], tournament.stored()),
        (&json!(12), &json!(1), 18)
    );
}

#[test]
fn an_entrant_that_leaves_stops_counting_until_it_comes_back() {
    let file = |keys, names: &[&str]| engines("santorini", keys, names);
    let tournament = TournamentFolder::new(file("", &["a", "b", "c", "d"]));
    let whole = tournament.run("--html site").expect_status(0).json();
    let replays = || fs::read_dir(tournament.path().join("site")).unwrap().count() - 4;

    tournament.save(file("disqualified = ['b']", &["a", "b", "c"]));
    for flags in ["--standings --html site", "--html site"] {
        let rest = tournament.run(flags).expect_status(0).json();
        assert_eq!((&rest["disqualified"], &rest["withdrawn"]), (&json!(["b"]), &json!(["d"])));
        assert_eq!((&rest["games"], replays(), tournament.stored()), (&json!(2), 2, 12));
    }

    tournament.save(file("withdrawn = ['nobody']", &["a", "b", "c", "d"]));
    assert!(tournament.run("").expect_status(2).log.contains("no entrant is called 'nobody'"));
    tournament.save(file("", &["a", "b", "c", "d"]));
    assert_eq!((tournament.run("").expect_status(0).json(), tournament.stored()), (whole, 12));
}

#[test]
fn raised_games_end_as_if_they_had_been_so_from_the_start() {
    let file = |games| engines("tablut", games, &["a", "b", "c"]);
    let raised = TournamentFolder::new(file("games = 1"));
    raised.run("").expect_status(0);
    raised.save(file("games = 4"));
    assert_eq!(raised.run("").json(), TournamentFolder::new(file("games = 4")).run("").json());
    assert_eq!(raised.stored(), 12);
}

#[test]
fn a_random_seed_differs_between_classes_and_no_seed_is_warned_of() {
    let first_game = |keys| {
        let tournament = TournamentFolder::new(engines("santorini", keys, &["a", "b"]));
        let log = tournament.run("").expect_status(0).log;
        assert_eq!(log.contains("rehearse"), keys.is_empty(), "{log}");
        let export =
            RunResult::from(command(tournament.path(), "replay 1 --json").output().unwrap());
        serde_json::from_str::<Value>(export.out.lines().next().unwrap()).unwrap()["seed"].clone()
    };
    assert_eq!(first_game(""), first_game("seed = 0"));
    assert_ne!(first_game("seed = 'random'"), first_game("seed = 'random'"));
}

#[test]
fn an_entrant_that_never_comes_is_started_only_twice() {
    let tournament = TournamentFolder::new(
        engines("santorini", "startup = \"200ms\"", &["a", "b", "c"])
            + &entrant("absent", "exec:echo started >> starts; sleep 600"),
    );
    let standings = tournament.run("--jobs 2").expect_status(0).json();
    assert_eq!(row(&standings, "absent")["forfeits_by_kind"], json!({"no-show": 6}));
    assert_eq!(fs::read_to_string(tournament.path().join("starts")).unwrap().lines().count(), 2);
}

#[test]
fn a_swiss_tournament_keeps_its_rounds_when_an_entrant_is_redone() {
    let file = |keys: &str| {
        let keys = format!("format = 'swiss'\n points = {{ win = 3, draw = 1 }}\n{keys}");
        engines("santorini", &keys, &["a", "b", "c", "d", "e", "f"]) + &entrant("strong", "best")
    };
    let tournament = TournamentFolder::new(file(""));
    let standings = tournament.run("").expect_status(0).json();
    let winner = &standings["players"][0];
    assert_eq!((&winner["name"], &winner["points"]), (&json!("strong"), &json!(18.0)));
    assert_eq!(tournament.stored(), 18);

    let own_games = row(&standings, "a")["games"].as_u64().unwrap() as usize;
    assert_eq!(tournament.run("--redo a").json(), standings);
    tournament.save(file("rounds = 4"));
    assert_eq!(tournament.run("").json()["games"], 24);
    assert_eq!(tournament.stored(), 24 + own_games);
}

#[test]
fn each_format_has_its_games() {
    let names = ["a", "b", "c", "d", "e", "f", "g"];
    let games = |game, format: &str| {
        TournamentFolder::new(engines(game, &format!("format = \"{format}\""), &names))
            .run("")
            .expect_status(0)
    };
    assert_eq!(games("parcheesi", "round-robin").column("games"), [16; 7]);
    assert_eq!(row(&games("santorini", "gauntlet").json(), "a")["games"], 12);
    assert_eq!(row(&games("parcheesi", "gauntlet").json(), "a")["games"], 8);
    assert_eq!(games("parcheesi", "swiss").column("games"), [12; 7]);
    assert_eq!(games("santorini", "groups").json()["games"], 2 * (3 + 6 + 6));
    assert_eq!(games("tablut", "single-elimination").column("rounds_won"), [3, 2, 1, 1, 0, 0, 0]);
    assert_eq!(
        games("parcheesi", "single-elimination").column("rounds_won"),
        [2, 1, 0, 0, 0, 0, 0]
    );
}

#[test]
fn programs_that_all_dial_one_port_each_keep_their_own_name() {
    let port = free_port();
    let program = |name| {
        entrant(
            name,
            &format!("exec:{TURNWIRE} play parcheesi --dial {port} --as random --name {name}"),
        ) + &format!("port = {port}\n")
    };
    let tournament = TournamentFolder::new(
        engines("parcheesi", "", &[]) + &["a", "b", "c", "d"].map(program).concat(),
    );
    assert_eq!(tournament.run("--jobs 2").expect_status(0).column("forfeits"), [0; 4]);
    for game in 1..=4 {
        let export = RunResult::from(
            command(tournament.path(), &format!("replay {game} --json")).output().unwrap(),
        )
        .out;
        let lines: Vec<Value> =
            export.lines().take(5).map(|line| serde_json::from_str(line).unwrap()).collect();
        for seat in 0..4 {
            let entrant = lines[0]["seats"][seat]["player"].as_str().unwrap();
            assert_eq!(lines[1 + seat]["received"], format!("<name> {entrant} </name>"));
        }
    }
    assert!(
        fs::read_to_string(tournament.path().join("class-logs/a.log"))
            .unwrap()
            .contains("a game begins")
    );
}

#[test]
fn the_file_may_be_saved_as_people_save_it() {
    let text = engines("santorini", "", &["Zoë", "b"]);
    let utf16: Vec<u8> =
        format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for saved in [format!("\u{feff}\r\n{}", text.replace('\n', "\r\n\r\n")).into_bytes(), utf16] {
        assert_eq!(
            TournamentFolder::new(saved).run("").expect_status(0).json(),
            TournamentFolder::new(&text).run("").json()
        );
    }
    assert!(
        TournamentFolder::new(b"game = \"caf\xe9\"")
            .run("")
            .expect_status(2)
            .log
            .contains("save it as UTF-8")
    );
}

#[test]
fn a_wrong_file_names_the_line_and_the_key() {
    let text = engines("santorini", "", &["a", "b"]);
    for (from, to, complaint) in [
        ("santorini", "chess", "line 1, at 'game = \"chess\"': the games are"),
        ("nodes", "nodez", "line 2, at 'nodez = 300': unknown field `nodez`"),
        (
            "nodes = 300",
            "move-time = \"soon\"",
            "line 2, at 'move-time = \"soon\"': expected a time",
        ),
        ("\"b\"", "\"a\"", "line 10, at 'name = \"a\"': an earlier entrant is called 'a' too"),
        ("nodes = 300", "rounds = 3", "line 2, at 'rounds = 3': this key needs format = \"swiss\""),
        ("nodes = 300", "points = {win = 1, draw = 2}", "a draw lies between them"),
        ("nodes = 300", "format = 'groups'", "needs at least 4 entrants, and has 2"),
        ("random", "wizard", "line 7, at 'player = \"wizard\"': santorini has no engine"),
        ("random", "exec-listen:x", "both listen on port 8001"),
    ] {
        let tournament = TournamentFolder::new(text.replace(from, to));
        let log = tournament.run("").expect_status(2).log;
        assert!(log.contains(complaint) && tournament.stored() == 0, "{log}");
    }
}

#[test]
fn names_stay_text() {
    let tournament = TournamentFolder::new(engines(
        "santorini",
        "",
        &["=cmd|' /C calc'!A0", "\x1b[2J'); DROP TABLE games;--"],
    ));
    let shown = RunResult::from(
        command(tournament.path(), "tournament class.toml --csv table.csv").output().unwrap(),
    )
    .expect_status(0)
    .out;
    let csv = fs::read_to_string(tournament.path().join("table.csv")).unwrap();
    assert!(
        csv.contains(",'=cmd|") && !(shown + &csv).contains('\x1b') && tournament.stored() == 2,
        "{csv}"
    );
}
