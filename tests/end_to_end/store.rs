//! The store when it is locked, deleted, or cannot be written.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::CommandExt;
use std::path::Path;

use rusqlite::Connection;
use rustix::process::Signal;

use crate::support::*;

const NOBODY: u32 = 65_534;

fn play_at_a_table(up: &mut Server) {
    run(&format!("play santorini --dial {} --as random", up.address("table", "santorini")))
        .expect_status(0);
}

fn lock_store(folder: &Path) -> Connection {
    let connection = Connection::open(folder.join("turnwire.db")).unwrap();
    connection.execute_batch("BEGIN EXCLUSIVE").unwrap();
    connection
}

fn games_in(store: &Path) -> usize {
    let listing =
        run_with("replay --last 1000 --store", &[store.to_str().unwrap()]).expect_status(0);
    listing.out.lines().count() - 1
}

fn stop(up: &mut Server) {
    up.process.signal(Signal::TERM);
    assert_eq!(up.process.status(), Some(0));
}

#[test]
fn a_finished_game_waits_for_a_locked_store_in_a_drain_too() {
    let mut up = Server::up("--engine random --drain-time 1h");
    up.address("metrics", "");
    let lock = lock_store(up.folder.path());
    play_at_a_table(&mut up);
    up.logged(&["waiting for the store"]);
    up.process.signal(Signal::TERM);
    up.logged(&["draining"]);

    drop(lock);
    assert_eq!(up.process.status(), Some(0));
    assert_eq!(fs::read_dir(up.folder.path()).unwrap().count(), 1, "the store is one file");
    assert_eq!(up.stored_games().len(), 1);
}

#[test]
fn a_game_goes_to_a_second_store_if_the_first_is_gone_or_stays_locked() {
    for stays_locked in [false, true] {
        let mut up = Server::up("--engine random --drain-time 6s");
        up.address("metrics", "");
        let _lock = stays_locked.then(|| lock_store(up.folder.path()));
        if !stays_locked {
            fs::remove_file(up.folder.path().join("turnwire.db")).unwrap();
        }
        play_at_a_table(&mut up);
        up.logged(&[if stays_locked { "waiting for the store" } else { "another store" }]);

        stop(&mut up);
        assert_eq!(games_in(&up.folder.path().join("turnwire.db-rescued")), 1);
    }
}

#[test]
fn a_match_that_waits_for_the_store_stops_at_a_signal() {
    let mut run =
        Server::start("match santorini random random --games 1000000 --store turnwire.db");
    eventually(|| run.folder.path().join("turnwire.db").exists() && !run.stored_games().is_empty());
    let _lock = lock_store(run.folder.path());
    run.logged(&["waiting for the store"]);

    run.process.signal(Signal::INT);
    run.finish().expect_status(130);
}

/// Stores as each release has left them, with the number of games that each holds.
fn stores_of_every_kind() -> Vec<(Folder, usize)> {
    let current = Folder::with(&[]);
    current.run("match santorini random random --games 2 --store turnwire.db").expect_status(0);

    let old = || {
        let folder = Folder::with(&[]);
        let version_1 = include_bytes!("../../arena/store/tests/data/version_1.db");
        fs::write(folder.0.path().join("turnwire.db"), version_1).unwrap();
        folder
    };
    let old_games = games_in(&old().0.path().join("turnwire.db"));

    // The release left its latest games in the log. This one holds the removal of a game.
    let source = old();
    let writer = Connection::open(source.0.path().join("turnwire.db")).unwrap();
    writer.execute_batch("PRAGMA foreign_keys = OFF; DELETE FROM games WHERE id = 1").unwrap();
    let mut stores = vec![(current, 2), (old(), old_games)];
    for suffixes in [&["", "-wal"][..], &["", "-wal", "-shm"]] {
        let with_log = Folder::with(&[]);
        for name in suffixes.iter().map(|suffix| format!("turnwire.db{suffix}")) {
            fs::copy(source.0.path().join(&name), with_log.0.path().join(&name)).unwrap();
        }
        stores.push((with_log, old_games - 1));
    }
    stores
}

#[track_caller]
fn assert_lists(mut replay: std::process::Command, games: usize) {
    let listing = RunResult::from(replay.output().unwrap()).expect_status(0);
    assert_eq!(listing.out.lines().count() - 1, games, "{}", listing.out);
}

#[test]
fn any_store_can_be_read_in_a_read_only_folder() {
    // Root may write anywhere, so another user reads. That user needs a copy of the command.
    let shared = tempfile::tempdir().unwrap();
    fs::set_permissions(&shared, fs::Permissions::from_mode(0o755)).unwrap();
    let program = shared.path().join("turnwire");
    assert!(
        std::process::Command::new("cp").arg(TURNWIRE).arg(&program).status().unwrap().success()
    );

    for (Folder(folder), games) in stores_of_every_kind() {
        for file in fs::read_dir(&folder).unwrap() {
            fs::set_permissions(file.unwrap().path(), fs::Permissions::from_mode(0o444)).unwrap();
        }
        fs::set_permissions(&folder, fs::Permissions::from_mode(0o555)).unwrap();

        let mut replay = std::process::Command::new(&program);
        replay.current_dir(&folder).args(["replay", "--last", "1000"]);
        if rustix::process::getuid().is_root() {
            replay.uid(NOBODY);
        }
        assert_lists(replay, games);
        fs::set_permissions(&folder, fs::Permissions::from_mode(0o755)).unwrap();
    }
}

#[test]
fn any_store_can_be_read_when_no_file_can_grow() {
    for (Folder(folder), games) in stores_of_every_kind() {
        assert_lists(
            command_after(folder.path(), "trap '' XFSZ; ulimit -f 0", "replay --last 1000"),
            games,
        );
        assert_lists(command(folder.path(), "replay --last 1000"), games);
    }
}
