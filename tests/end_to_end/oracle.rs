//! Against the course author's own Parcheesi referee and player, and the Santorini reference model.

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

use crate::check::with_status;
use crate::support::*;

/// The Racket programs, compiled in a folder that can be written to.
static ORACLE: LazyLock<PathBuf> = LazyLock::new(|| {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("oracle");
    fs::create_dir_all(&folder).unwrap();
    for file in fs::read_dir("../shared/parcheesi/oracle").unwrap().flatten() {
        fs::write(folder.join(file.file_name()), fs::read(file.path()).unwrap()).unwrap();
    }
    assert!(
        Command::new("raco")
            .args(["make", "ref-table.rkt", "ref-player.rkt"])
            .current_dir(&folder)
            .status()
            .unwrap()
            .success()
    );
    folder
});

fn racket(line: &str) -> Command {
    let mut command = Command::new("racket");
    command.current_dir(&*ORACLE).args(line.split_whitespace());
    command
}

/// Runs the reference table, which must eject nobody and let nothing slip. Returns our win rate.
fn reference_table(flags: &str) -> f64 {
    let ran = Ran::from(racket(&format!("ref-table.rkt {flags}")).output().unwrap()).expect(0);
    print!("{}", ran.out);
    let figures: HashMap<_, _> =
        ran.out.split_whitespace().filter_map(|figure| figure.split_once('=')).collect();
    assert_eq!([figures["ejections"], figures["lenient"]], ["0"; 2]);
    figures["win_rate"].parse().unwrap()
}

fn against_the_reference([through_gateway, dialling, refereed]: [u32; 3], flags: &str) -> f64 {
    let mut up = Server::up(flags);
    let win_rate = reference_table(&format!(
        "--dial {} --games {through_gateway}",
        up.address("gateway", "parcheesi")
    ));

    let port = free_port();
    let player = Server::start(&format!("play parcheesi --dial {port} --no-fallback {flags}"));
    reference_table(&format!("--course --listen {port} --games {dialling}"));
    player.finish().expect(0);

    for (theirs, ours) in [("--listen", "tcp"), ("--compact --dial", "listen")] {
        let port = free_port();
        let _player = Running(racket(&format!("ref-player.rkt {theirs} {port}")).spawn().unwrap());
        let ran = run(&format!(
            "match parcheesi {ours}://{port} front back random --games {refereed} --json"
        ))
        .expect(0);
        assert_eq!(ran.column("forfeits"), [0; 4], "{}", ran.log);
    }
    win_rate
}

#[test]
#[ignore = "needs ../shared and Racket"]
fn whole_games_against_the_reference() {
    against_the_reference([8, 4, 8], "--move-time 2ms");
}

#[test]
#[ignore = "long"]
fn long_games_against_the_reference() {
    assert!(against_the_reference([200, 20, 50], "--move-time 2ms") >= 0.2);
}

#[test]
#[ignore = "needs ../shared, Racket and Python"]
fn the_reference_players_pass_the_check_and_play_in_a_tournament() {
    let [wrapper, model] = ["tests/peers/santorini_player.py", "../shared/santorini/oracle"]
        .map(|path| fs::canonicalize(path).unwrap());
    let grace = format!("exec:racket {}/ref-player.rkt --dial {{port}}", ORACLE.display());
    let python = format!("exec:python3 {} {} {{port}}", wrapper.display(), model.display());
    for (game, player) in [("parcheesi", grace), ("santorini", python)] {
        let report = run_with(&format!("check {game} --games 1 --startup 1m --json"), &[&player])
            .expect(0)
            .json();
        assert_eq!(
            with_status(&report, "passed").len(),
            report["checks"].as_array().unwrap().len(),
            "{report:#}"
        );

        let folder = tempfile::tempdir().unwrap();
        let entrants = format!(
            "entrant = [{{ name = 'reference', player = {player:?} }}, {{ name = 'ours', player = 'random' }}]"
        );
        fs::write(
            folder.path().join("t.toml"),
            format!("game = '{game}'\ngames = 2\nstartup = '1m'\n{entrants}"),
        )
        .unwrap();
        let ran = Ran::from(command(folder.path(), "tournament t.toml --json").output().unwrap())
            .expect(0);
        assert_eq!(
            (ran.column("games"), ran.column("forfeits")),
            (vec![2, 2], vec![0, 0]),
            "{}",
            ran.log
        );
    }
}
