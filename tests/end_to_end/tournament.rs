//! `tournament`, with entrants that misbehave and a teacher who changes things.

use std::fs;
use std::path::Path;

use rustix::process::Signal;
use serde_json::{Value, json};

use crate::support::*;

/// Shell programs that fail in each way: a name, the kind of forfeit, and what each does once it has dialled.
const ROGUES: [(&str, &str, &str); 4] = [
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
    let rogues = ROGUES.map(|(name, _, acts)| {
        entrant(name, &format!("exec:bash -c 'exec 3<>/dev/tcp/127.0.0.1/{{port}}; {acts}'"))
    });
    let program =
        format!("exec:{TURNWIRE} play santorini --dial {{port}} --as course --no-fallback");
    let others = (6..size).map(|number| {
        entrant(&format!("student {number}"), ["random", "best", &program][number % 3])
    });
    let keys = "games = 1\nreply-limit = \"500ms\"\nstartup = \"20s\"";
    engines("santorini", keys, &["house"])
        + &rogues.concat()
        + &entrant("never starts", "exec:no-such-program")
        + &others.collect::<String>()
}

struct Course(tempfile::TempDir);

impl Course {
    fn new(file: impl AsRef<[u8]>) -> Self {
        let course = Self(tempfile::tempdir().unwrap());
        fs::write(course.path().join("strategy.config"), r#"{"look-ahead": 1}"#).unwrap();
        course.save(file);
        course
    }

    fn path(&self) -> &Path {
        self.0.path()
    }

    fn save(&self, file: impl AsRef<[u8]>) {
        fs::write(self.path().join("class.toml"), file).unwrap();
    }

    fn run(&self, flags: &str) -> Ran {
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
        Ran::from(command(self.path(), "replay --last 9999").output().unwrap())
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
    let unbroken = Course::new(class(size));
    let broken = Course::new(class(size));
    let games = size * (size - 1) / 2;
    let ran = unbroken.run("--jobs 2").expect(0);
    for (name, kind) in ROGUES
        .map(|(name, kind, _)| (name, kind))
        .into_iter()
        .chain([("never starts", "unreachable")])
    {
        assert!(
            row(&ran.json(), name)["forfeits_by_kind"][kind].as_u64() >= Some(size as u64 - 5),
            "{name}: {}",
            ran.out
        );
        assert_eq!(
            ran.log.contains(&format!("{name} could not be greeted")),
            name != "cheats",
            "{}",
            ran.log
        );
    }
    assert!(ran.log.contains("played again alone") && !unbroken.has_processes());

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
    assert_eq!(broken.run("").expect(0).json(), ran.json());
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
    let course = Course::new(
        engines("santorini", "startup = \"1h\"", &["a"])
            + &entrant("slow", "exec:touch started; sleep 600"),
    );
    let _first = course.start();
    eventually(|| course.path().join("started").exists());
    assert!(course.run("").expect(1).log.contains("already running"));
    assert_eq!(course.run("--standings").expect(0).json()["unplayed"], 2);
    Ran::from(
        command(course.path(), "match tablut random random --store turnwire.db").output().unwrap(),
    )
    .expect(0);
    assert_eq!(course.stored(), 4);
}

#[test]
fn a_late_entrant_plays_only_its_own_games_and_other_changes_are_refused() {
    let file = |keys, names: &[&str]| engines("tablut", keys, names);
    let course = Course::new(file("", &["a", "b", "c"]));
    course.run("").expect(0);
    course.save(file("", &["late", "c", "b", "a"]));
    assert_eq!((course.run("").expect(0).column("games"), course.stored()), (vec![6; 4], 12));

    let resubmitted = file("", &["c", "b", "a"]) + &entrant("late", "best");
    for (changed, named) in [
        (file("seed = 2", &["a", "b"]), "`seed` was 0 and is now 2"),
        (file("", &["a", "b", "late"]), "entrant 'c'"),
        (resubmitted, "--redo 'late'"),
    ] {
        course.save(changed);
        assert!(course.run("").expect(2).log.contains(named), "{named}");
    }
    let standings = course.run("--redo late").expect(0).json();
    assert_eq!(
        (&standings["games"], &row(&standings, "late")["rank"], course.stored()),
        (&json!(12), &json!(1), 18)
    );
}

#[test]
fn each_format_has_its_games() {
    let names = ["a", "b", "c", "d", "e", "f", "g"];
    let games = |game, format: &str| {
        Course::new(engines(game, &format!("format = \"{format}\""), &names)).run("").expect(0)
    };
    assert_eq!(games("parcheesi", "round-robin").column("games"), [16; 7]);
    assert_eq!(row(&games("santorini", "gauntlet").json(), "a")["games"], 12);
    assert_eq!(row(&games("parcheesi", "gauntlet").json(), "a")["games"], 8);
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
    let course =
        Course::new(engines("parcheesi", "", &[]) + &["a", "b", "c", "d"].map(program).concat());
    assert_eq!(course.run("--jobs 2").expect(0).column("forfeits"), [0; 4]);
    for game in 1..=4 {
        let export =
            Ran::from(command(course.path(), &format!("replay {game} --json")).output().unwrap())
                .out;
        let lines: Vec<Value> =
            export.lines().take(5).map(|line| serde_json::from_str(line).unwrap()).collect();
        (0..4).for_each(|seat| {
            assert_eq!(
                lines[1 + seat]["received"],
                format!("<name> {} </name>", lines[0]["seats"][seat]["player"].as_str().unwrap())
            )
        });
    }
    assert!(
        fs::read_to_string(course.path().join("class-logs/a.log"))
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
        assert_eq!(Course::new(saved).run("").expect(0).json(), Course::new(&text).run("").json());
    }
    assert!(Course::new(b"game = \"caf\xe9\"").run("").expect(2).log.contains("save it as UTF-8"));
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
        ("random", "wizard", "line 7, at 'player = \"wizard\"': santorini has no engine"),
        ("random", "exec-listen:x", "both listen on port 8001"),
    ] {
        let course = Course::new(text.replace(from, to));
        let log = course.run("").expect(2).log;
        assert!(log.contains(complaint) && course.stored() == 0, "{log}");
    }
}

#[test]
fn names_stay_text() {
    let course = Course::new(engines(
        "santorini",
        "",
        &["=cmd|' /C calc'!A0", "\x1b[2J'); DROP TABLE games;--"],
    ));
    let shown = Ran::from(
        command(course.path(), "tournament class.toml --csv table.csv").output().unwrap(),
    )
    .expect(0)
    .out;
    let csv = fs::read_to_string(course.path().join("table.csv")).unwrap();
    assert!(
        csv.contains(",'=cmd|") && !(shown + &csv).contains('\x1b') && course.stored() == 2,
        "{csv}"
    );
}
