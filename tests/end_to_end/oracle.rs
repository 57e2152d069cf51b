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

/// Runs the reference table, which must eject nobody and accept every turn as it is. Returns our win rate.
fn reference_table(flags: &str) -> f64 {
    let result = RunResult::from(racket(&format!("ref-table.rkt {flags}")).output().unwrap())
        .expect_status(0);
    print!("{}", result.out);
    let figures: HashMap<_, _> =
        result.out.split_whitespace().filter_map(|figure| figure.split_once('=')).collect();
    assert_eq!([figures["ejections"], figures["lenient"]], ["0"; 2]);
    figures["win_rate"].parse().unwrap()
}

/// How many games to play in each way.
struct GameCounts {
    /// The reference table dials our gateway.
    through_gateway: u32,
    /// `play` dials the reference table.
    dialling: u32,
    /// Our referee runs the reference player.
    refereed: u32,
}

/// Returns our win rate through the gateway.
fn against_the_reference(counts: GameCounts, flags: &str) -> f64 {
    let GameCounts { through_gateway, dialling, refereed } = counts;
    let mut up = Server::up(flags);
    let win_rate = reference_table(&format!(
        "--dial {} --games {through_gateway}",
        up.address("gateway", "parcheesi")
    ));

    let port = free_port();
    let player = Server::start(&format!("play parcheesi --dial {port} --no-fallback {flags}"));
    reference_table(&format!("--course --listen {port} --games {dialling}"));
    player.finish().expect_status(0);

    for (theirs, ours) in [("--listen", "tcp"), ("--compact --dial", "listen")] {
        let port = free_port();
        let _player =
            KillOnDrop(racket(&format!("ref-player.rkt {theirs} {port}")).spawn().unwrap());
        let result = run(&format!(
            "match parcheesi {ours}://{port} front back random --games {refereed} --json"
        ))
        .expect_status(0);
        assert_eq!(result.column("forfeits"), [0; 4], "{}", result.log);
    }
    win_rate
}

#[test]
#[ignore = "needs ../shared and Racket"]
fn whole_games_against_the_reference() {
    let counts = GameCounts { through_gateway: 8, dialling: 4, refereed: 8 };
    against_the_reference(counts, "--move-time 2ms");
}

/// Against three equals a player wins 25%, and we win about 50%. Over 200 games the standard error
/// is at most 3.5 points, so the limit is more than three of them from both.
#[test]
#[ignore = "long"]
fn long_games_against_the_reference() {
    let counts = GameCounts { through_gateway: 200, dialling: 20, refereed: 50 };
    let win_rate = against_the_reference(counts, "--move-time 2ms");
    assert!(win_rate >= 0.36, "{win_rate}");
}

#[test]
#[ignore = "needs ../shared, Racket and Python"]
fn the_reference_players_pass_the_check_and_play_in_a_tournament() {
    let wrapper = fs::canonicalize("tests/peers/santorini_player.py").unwrap();
    let model = fs::canonicalize("../shared/santorini/oracle").unwrap();
    let grace = format!("exec:racket {}/ref-player.rkt --dial {{port}}", ORACLE.display());
    let python = format!("exec:python3 {} {} {{port}}", wrapper.display(), model.display());
    for (game, player) in [("parcheesi", grace), ("santorini", python)] {
        let report = run_with(&format!("check {game} --games 1 --startup 1m --json"), &[&player])
            .expect_status(0)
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
        let result =
            RunResult::from(command(folder.path(), "tournament t.toml --json").output().unwrap())
                .expect_status(0);
        assert_eq!(
            (result.column("games"), result.column("forfeits")),
            (vec![2, 2], vec![0, 0]),
            "{}",
            result.log
        );
    }
}
