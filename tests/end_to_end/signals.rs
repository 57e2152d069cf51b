//! Every long command ends at a signal, with status 130.

use rustix::process::Signal;

use crate::support::*;

const TOURNAMENT: &str = r#"
game = "parcheesi"
games = 24
entrant = [
    { name = "a", player = "random" },
    { name = "b", player = "random" },
    { name = "c", player = "random" },
    { name = "d", player = "random" },
]
"#;

/// Whether the process has begun to catch SIGINT and SIGTERM.
fn catches_signals(server: &Server) -> bool {
    let status =
        std::fs::read_to_string(format!("/proc/{}/status", server.process.0.id())).unwrap();
    let mask = status.lines().find_map(|line| line.strip_prefix("SigCgt:")).unwrap();
    let caught = u64::from_str_radix(mask.trim(), 16).unwrap();
    [Signal::INT, Signal::TERM].iter().all(|signal| caught >> (signal.as_raw() - 1) & 1 == 1)
}

#[test]
fn every_long_command_ends_with_130() {
    let weights = released_weights("tablut");
    let lines = [
        "perft tablut 10",
        "openings tablut --count 100000 --threads 1",
        "bench calibration --games 1000000",
        "bench gateway --turns 100000000",
        "train tablut --games 1000000 --threads 1",
        &format!("self-play tablut --from {weights} --games 200000 --threads 1 --out games"),
        "match tablut best best --move-time 1h",
        "check santorini 'exec:sleep 600' --startup 1h",
        "play parcheesi --dial 1 --wait none",
    ];
    for (line, signal) in lines.into_iter().zip([Signal::INT, Signal::TERM].into_iter().cycle()) {
        let folder = Folder::with(&[]);
        let running = Server::spawn(folder.command(line), folder.0);
        eventually(|| catches_signals(&running));
        // This lets it get to its work.
        std::thread::sleep(std::time::Duration::from_millis(300));

        running.process.signal(signal);
        let result = running.finish();
        assert_eq!(result.status, Some(130), "{line}: {}", result.log);
    }
}

#[test]
fn an_export_ends_at_a_signal_and_writes_no_index_for_games_that_it_lacks() {
    let folder = Folder::with(&[("cup.toml", TOURNAMENT)]);
    let mut export = Server::spawn(
        folder.command("tournament cup.toml --html site"),
        tempfile::tempdir().unwrap(),
    );
    eventually(|| folder.has("site/turnwire.js"));
    export.process.signal(Signal::TERM);
    assert_eq!(export.process.status(), Some(130));
    assert!(!folder.has("site/index.html"));
}
