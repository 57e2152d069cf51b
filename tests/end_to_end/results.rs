//! Shards that send their games to an arena.

use std::fs;

use rustix::process::Signal;
use tokio::runtime::Runtime;
use turnwire_competition::remote::ArenaClient;
use turnwire_core::{FaultKind, Question};
use turnwire_referee::{Forfeit, GameRecord, Score};
use turnwire_santorini::Santorini;
use turnwire_store::{Detail, SettingsChange, Store, TournamentGame};

use crate::listeners::{abuse_all, assert_serves};
use crate::security::{CERTIFICATE_FLAGS, write_certificate};
use crate::shards::{cup, run_shards, save, standings};
use crate::support::*;

const NO_OTHER_PORTS: &str =
    "--web-listen off --parcheesi-table off --santorini-table off --tablut-table off";

/// A folder with a tournament's file and a token, and an arena that runs in it.
struct Contest {
    folder: Folder,
    arena: Server,
    port: u16,
}

impl Contest {
    fn new(file: &str) -> Self {
        let folder = Folder::with(&[("cup.toml", file), ("token", "right\n"), ("wrong", "wrong")]);
        let port = free_port();
        Self { arena: start_arena(&folder, port, ""), folder, port }
    }

    fn address(&self) -> String {
        format!(
            "grpc://127.0.0.1:{}?token-file={}/token",
            self.port,
            self.folder.0.path().display()
        )
    }

    fn flag(&self) -> String {
        format!("--arena {}", self.address())
    }

    fn stored_games(&self) -> usize {
        self.folder.run("replay --store arena.db --last 9999").out.lines().skip(1).count()
    }
}

fn start_arena(folder: &Folder, port: u16, flags: &str) -> Server {
    let line = format!(
        "arena {NO_OTHER_PORTS} --store arena.db --token-file token --results-listen {port} {flags}"
    );
    let mut arena = Server::spawn(folder.command(&line), tempfile::tempdir().unwrap());
    arena.address("results", "");
    arena
}

#[test]
fn an_arena_gets_the_standings_of_one_run() {
    for (game, keys, entrants, shards) in [
        ("santorini", "seed = 1", 4, 3),
        ("santorini", "seed = 2\nopenings = 'mine.txt'\nmax-moves = 9", 3, 2),
        ("santorini", "seed = 3\nformat = 'swiss'", 5, 1),
        ("tablut", "seed = 4\nopenings = 'balanced'", 3, 2),
        ("tablut", "seed = 5\nopenings = 'standard'\nformat = 'single-elimination'", 3, 1),
        ("parcheesi", "seed = 6\ngames = 1", 5, 2),
        ("parcheesi", "seed = 7\ngames = 2", 3, 2),
    ] {
        let contest = Contest::new(&cup(game, keys, entrants));
        let folder = &contest.folder;
        let openings = include_str!("../../games/santorini/src/balanced_openings.txt").lines();
        let openings = Vec::from_iter(openings.rev().take(3)).join("\n");
        fs::write(folder.0.path().join("mine.txt"), openings).unwrap();
        run_shards(folder, shards, &contest.flag());

        let whole = standings(folder, "--store one.db");
        assert_eq!(standings(folder, &format!("--standings {}", contest.flag())), whole);
        folder.run(&format!("merge {} --store copy.db", contest.address())).expect_status(0);
        assert_eq!(standings(folder, "--standings --store copy.db"), whole);
        assert!(folder.run("replay 1 --store copy.db").out.contains("played on"));
    }
}

#[test]
fn shards_that_start_at_once_get_one_secret_seed_from_the_arena() {
    let contest = Contest::new(&cup("santorini", "seed = 'random'", 4));
    run_shards(&contest.folder, 6, &contest.flag());
    assert_eq!(contest.stored_games(), 12);
    assert!(!contest.folder.has("turnwire.db") && !contest.folder.has("turnwire.db-cup.seed"));
}

#[test]
fn a_killed_shard_and_a_killed_arena_lose_and_repeat_nothing() {
    let mut contest = Contest::new(&cup("santorini", "seed = 1\ngames = 20", 6));
    let start_shard = |contest: &Contest| {
        let line = format!("tournament cup.toml --shard 1/2 {}", contest.flag());
        Server::spawn(contest.folder.command(&line), tempfile::tempdir().unwrap())
    };

    let first = start_shard(&contest);
    eventually(|| contest.stored_games() > 0);
    drop(first);
    let mut second = start_shard(&contest);
    let resumed = second.logged(&["of 150 games are played"]);
    assert!(!resumed["message"].as_str().unwrap().starts_with("0 "), "{resumed}");

    contest.arena.process.signal(Signal::KILL);
    second.logged(&["waiting for the arena"]);
    contest.arena.process.status();
    contest.arena = start_arena(&contest.folder, contest.port, "");
    second.finish().expect_status(0);

    let folder = &contest.folder;
    let whole = standings(folder, &format!("--shard 0/2 {}", contest.flag()));
    assert_eq!(contest.stored_games(), 300);
    assert_eq!(whole, standings(folder, "--store one.db"));
}

#[test]
fn the_games_of_entrants_that_misbehave_are_taken() {
    let mut file = cup("santorini", "seed = 1\nreply-limit = '300ms'\nstartup = '300ms'", 2);
    let behaviours: [Behaviour<Santorini>; 5] = [
        |question, reply| (!matches!(question, Question::Choose(_))).then_some(reply),
        |question, reply| {
            Some(if matches!(question, Question::Choose(_)) { vec![] } else { reply })
        },
        |question, reply| {
            let is_move = matches!(question, Question::Choose(_));
            Some(if is_move { b"[[0,0],[0,0]]\n".to_vec() } else { reply })
        },
        |question, reply| (!matches!(question, Question::Notify(_))).then_some(reply),
        // A legal move that is longer than what a record keeps.
        |_, reply| {
            Some(
                String::from_utf8(reply).unwrap().replacen('[', &format!("[{:9000}", ""), 1).into(),
            )
        },
    ];
    let mut players = Vec::from(behaviours.map(scripted_player));
    players.push(format!("tcp://127.0.0.1:{}", free_port()));
    for (number, player) in players.iter().enumerate() {
        file += &format!("[[entrant]]\nname = 'bad{number}'\nplayer = '{player}'\n");
    }

    let contest = Contest::new(&file);
    let result = standings(&contest.folder, &contest.flag());
    assert_eq!(result["games"], 56);
    let forfeits = result.to_string();
    assert!(
        ["disconnected", "late", "illegal", "unreachable"]
            .iter()
            .all(|kind| forfeits.contains(kind))
    );
}

#[test]
fn a_game_that_does_not_fit_its_fixture_or_the_rules_is_refused() {
    let contest = Contest::new(&cup("tablut", "seed = 1\nopenings = 'standard'", 2));
    let folder = &contest.folder;
    standings(folder, "--store one.db");
    standings(folder, &format!("--prepare {}", contest.flag()));
    let mut store = Store::open(&folder.0.path().join("one.db")).unwrap();
    let honest = store.tournament_games(1, 0, Detail::Whole).unwrap().remove(0);
    let record = store.game(1).unwrap().unwrap().record;
    let label = honest.label.clone().unwrap();

    let runtime = Runtime::new().unwrap();
    let _in_runtime = runtime.enter();
    let mut client = ArenaClient::new(&contest.address().parse().unwrap()).unwrap();
    let mut refusal = |name: &str, game| client.add_game(name, game).unwrap_err().to_string();

    assert!(refusal("plate", honest.clone()).contains("no tournament"));
    for label in [None, Some("0/0-1/2".to_owned())] {
        assert!(
            refusal("cup", TournamentGame { label, ..honest.clone() }).contains("no such fixture")
        );
    }
    let garbled = TournamentGame { messages: b"text".to_vec(), ..honest.clone() };
    assert!(refusal("cup", garbled).contains("cannot be unpacked"));

    type Forgery = fn(&mut GameRecord);
    let forgeries: [(Forgery, &str); 13] = [
        (|game| game.seats[0].player = "p1".into(), "its players"),
        (|game| game.seats[0].version = Some("1".into()), "its players"),
        (|game| game.seats[0].seat = "black".into(), "list of seats"),
        (|game| game.seed += 1, "its seed"),
        (|game| game.game = "santorini".into(), "its game"),
        (|game| game.seats.iter_mut().for_each(|seat| seat.score = Score::Win), "the result of"),
        (
            |game| {
                let forfeit = Forfeit { kind: FaultKind::Late, reason: String::new() };
                game.seats[1].forfeit = Some(forfeit);
                game.seats[1].score = Score::Loss;
            },
            "the result of",
        ),
        (|game| game.final_board.push('!'), "last board"),
        (|game| game.exchanges.truncate(4), "end before the game"),
        (|game| game.exchanges.push(game.exchanges[0].clone()), "after the end"),
        (|game| first_move(game).sent.push(' '), "is not the question"),
        (|game| first_move(game).received = r#"{"from":"e5","to":"e1"}"#.into(), "it is illegal"),
        (|game| first_move(game).fault = Some("illegal".into()), "but it is legal"),
    ];
    for (forge, cause) in forgeries {
        let mut forged = record.clone();
        forge(&mut forged);
        let refused = refusal("cup", TournamentGame::pack(forged, label.clone()));
        assert!(refused.contains(cause), "{refused}");
    }
    assert_eq!(contest.stored_games(), 0);

    for _ in 0..2 {
        assert_eq!(client.add_game("cup", honest.clone()).unwrap(), 1);
    }
    assert_eq!(contest.stored_games(), 1);

    let settings = store.tournament("cup").unwrap().unwrap().settings_json;
    for (from, to) in [
        ("{", "["),
        ("tablut", "chess"),
        ("\"founders\":2", "\"founders\":3"),
        ("\"games\":null", "\"games\":99999999999"),
        ("\"groups\":null", "\"groups\":0"),
        ("\"founders\"", "\"drawn_rounds\":[[[0,7]]],\"founders\""),
        ("\"standard\"", "\"/etc/passwd\""),
    ] {
        let impossible = settings.replace(from, to);
        assert!(
            client.save_tournament(&SettingsChange::first("new", &impossible)).is_err(),
            "{to}"
        );
    }
}

fn first_move(game: &mut GameRecord) -> &mut turnwire_referee::Exchange {
    game.exchanges.iter_mut().find(|exchange| exchange.received.contains("from")).unwrap()
}

#[test]
fn a_redo_reaches_the_arena_through_prepare() {
    let file = cup("santorini", "seed = 1", 3);
    let contest = Contest::new(&file);
    let folder = &contest.folder;
    run_shards(folder, 2, &contest.flag());
    folder.run(&format!("merge {} --store copy.db", contest.address())).expect_status(0);

    save(folder, &file.replace("easy", "medium"));
    assert_eq!(
        standings(folder, &format!("--redo p1 --prepare {}", contest.flag()))["unplayed"],
        4
    );
    run_shards(folder, 2, &contest.flag());
    folder.run(&format!("merge {} --store copy.db", contest.address())).expect_status(0);
    assert_eq!(
        standings(folder, "--standings --store copy.db"),
        standings(folder, "--store one.db")
    );
}

#[test]
fn results_need_the_token_and_are_off_without_one() {
    let contest = Contest::new(&cup("santorini", "seed = 1", 2));
    let folder = &contest.folder;
    for (options, cause) in [("?token-file=wrong", "token is wrong"), ("", "needs a token")] {
        let line = format!("tournament cup.toml --arena {}{options}", contest.port);
        assert!(folder.run(&line).expect_status(2).log.contains(cause));
    }
    assert_eq!(contest.stored_games(), 0);

    let refused =
        folder.run(&format!("arena {NO_OTHER_PORTS} --results-listen 0")).expect_status(2);
    assert!(refused.log.contains("needs --token-file"));
    folder.run(&format!("arena {NO_OTHER_PORTS} --token-file missing")).expect_status(1);
    for variable in ["", "TURNWIRE_TOKEN_FILE=missing"] {
        let line = format!("{variable} arena {NO_OTHER_PORTS} --metrics-listen 0");
        let mut arena = Server::spawn(folder.command(&line), tempfile::tempdir().unwrap());
        assert_eq!(arena.listeners().len(), 1);
    }
}

#[test]
fn no_entrant_can_read_the_token() {
    let thief = "[[entrant]]\nname = 'thief'\nplayer = 'exec:ls; cat token'\n";
    let contest = Contest::new(&(cup("santorini", "seed = 1", 1) + thief));
    let folder = &contest.folder;
    let line = format!("tournament cup.toml {}", contest.flag());
    assert!(folder.run(&format!("{line} --no-sandbox")).expect_status(2).log.contains("token"));

    folder.run(&line).expect_status(0);
    let printed = folder.read("cup-logs/thief.log");
    assert!(printed.contains("wrong") && !printed.contains("right"), "{printed}");
}

#[test]
fn results_travel_over_tls_and_under_abuse() {
    let folder = Folder::with(&[("cup.toml", &cup("tablut", "seed = 1", 2)), ("token", "right")]);
    write_certificate(&folder);
    let runtime = Runtime::new().unwrap();
    for (flags, scheme, options) in
        [("", "grpc", ""), (CERTIFICATE_FLAGS, "grpcs", "&ca-file=cert.pem")]
    {
        let port = free_port();
        let mut arena = start_arena(&folder, port, &format!("{flags} --drain-time 1h"));
        let listener = arena.logged(&["listening"]);
        let _abuse = abuse_all(&runtime, [&listener].into_iter());
        if flags.is_empty() {
            assert_serves(&listener);
        }

        let flags =
            format!("--redo p0 --arena {scheme}://localhost:{port}?token-file=token{options}");
        assert_eq!(standings(&folder, &flags)["games"], 2);
        arena.process.signal(Signal::TERM);
        arena.finish().expect_status(0);
    }
}
