//! The programs that we start: where they connect, how they end, and how a crash is explained.

use std::io::{BufRead, BufReader};
use std::net::TcpListener;
use std::process::Stdio;

use crate::check::with_status;
use crate::support::*;

const JAVA_CRASH: &str = r#"
exec 3<>/dev/tcp/127.0.0.1/$1; read -u 3
echo 'Exception in thread "main" java.lang.IllegalStateException: no board' >&2
for line in $(seq 200); do printf '\tat Player.step(Player.java:%s)\n' $line >&2; done
exit 1"#;

fn player(address: &str) -> String {
    format!("{TURNWIRE} play santorini --dial {address} --as random --no-fallback --wait 0")
}

#[track_caller]
fn assert_plays(folder: &Folder, player: &str, flags: &str) {
    let result = folder
        .run(&format!("match santorini '{player}' random --games 1 --json {flags}"))
        .expect_status(0);
    assert_eq!(result.column("forfeits"), [0, 0], "{player}: {}", result.log);
}

#[test]
fn a_program_may_use_any_usual_address_of_this_machine() {
    let folder = Folder::with(&[]);
    let own_name = std::fs::read_to_string("/proc/sys/kernel/hostname").unwrap();
    for host in ["localhost", "127.0.1.1", "127.0.0.2", "[::1]", own_name.trim()] {
        // A machine may have no IPv6, or no address for its own name.
        if TcpListener::bind(format!("{host}:0")).is_err() {
            continue;
        }
        assert_plays(&folder, &format!("exec:{}", player(&format!("{host}:{{port}}"))), "");
        let ports = format!("--santorini-listen {host}:{{port}} --parcheesi-listen off");
        assert_plays(&folder, &format!("exec-listen:{TURNWIRE} up --engine random {ports}"), "");
    }
}

#[test]
fn a_fixed_port_comes_from_the_flag_or_from_the_address_file() {
    let port = free_port();
    let insists = format!("exec:{}", player(&port.to_string()));
    assert_plays(&Folder::with(&[]), &insists, &format!("--port {port}"));
    Folder::with(&[])
        .run(&format!("check santorini '{insists}' --games 0 --port {port}"))
        .expect_status(0);

    let config = format!("\u{feff}{{\"IP\": \"\", \"port\": \" {port}\"}}\r\n");
    let reads_the_file = format!("exec:{TURNWIRE} play santorini --as random --wait 0");
    assert_plays(&Folder::with(&[("santorini.config", &config)]), &reads_the_file, "");
}

#[test]
#[ignore = "needs Python"]
fn a_program_that_listens_and_hangs_up_first_can_open_its_port_again() {
    // It does not set SO_REUSEADDR, and closes right after its first reply.
    let script = "import socket, sys\n\
        server = socket.socket()\n\
        server.bind(('127.0.0.1', int(sys.argv[1])))\n\
        server.listen()\n\
        with server.accept()[0] as link:\n    link.recv(99)\n    link.sendall(b'[]')\n";
    let port = free_port();
    let line =
        format!("match santorini 'exec-listen:python3 p.py {port}' random --port {port} --json");
    let report = Folder::with(&[("p.py", script)]).run(&line).expect_status(0).json();
    assert_eq!(report["players"][0]["forfeits_by_kind"]["unreadable"], 4, "{report}");
}

#[test]
fn a_program_may_save_its_files_after_a_game_and_each_game_is_marked_in_its_log() {
    let folder = Folder::with(&[]);
    let saves = format!("exec:{}; sleep 0.2; echo x >> saved", player("{port}"));
    folder
        .run(&format!("match santorini '{saves}' random --games 2 --logs a/logs"))
        .expect_status(0);
    assert_eq!(folder.read("saved"), "x\nx\n");

    let log = std::fs::read_dir(folder.0.path().join("a/logs")).unwrap().next().unwrap().unwrap();
    let log = std::fs::read_to_string(log.path()).unwrap();
    let marks: Vec<_> = log.lines().filter(|line| line.starts_with("=== ")).collect();
    assert!(
        marks.len() == 2
            && marks[1].starts_with("=== game 2, seed ")
            && marks[1].contains("as white")
    );
}

#[test]
fn equal_crashes_are_one_failure_with_the_exception_on_its_own_line() {
    let folder = Folder::with(&[("crash.sh", JAVA_CRASH)]);
    let check = "check parcheesi 'exec:bash crash.sh {port}' --games 0";
    let out =
        folder.run(&format!("{check} --logs logs --junit reports/a.xml")).expect_status(1).out;
    let trace = "IllegalStateException: no board\n      |     at Player.step(Player.java:1)\n";
    assert!(
        out.contains(trace) && out.contains("The next 21 steps failed in the same way"),
        "{out}"
    );
    assert_eq!((out.matches("FAIL").count(), out.matches("no board").count()), (1, 1), "{out}");
    assert!(folder.has("logs"));

    let junit = folder.read("reports/a.xml");
    assert!(junit.contains(r#"failures="22" skipped="0" errors="0" time=""#), "{junit}");
    assert_eq!(junit.matches(" time=").count(), 23);
    let report = folder.run(&format!("{check} --json")).json();
    assert!(with_status(&report, "failed")[21]["problem"].to_string().contains("no board"));

    let result = folder
        .run("match santorini 'exec:bash crash.sh {port}' random --games 1 --store turnwire.db");
    assert!(result.log.contains("IllegalStateException: no board"), "{}", result.log);
    assert!(folder.run("replay 1").out.contains("\n   |     at Player.step(Player.java:1)\n"));
}

#[test]
fn a_step_is_printed_as_it_ends_and_the_status_is_true_with_no_reader() {
    // Its second run waits for the test, so the first step must have been printed by then.
    let script = format!(
        "if [ -e ran ]; then while [ ! -e go ]; do sleep 0.01; done; exit 1; fi; touch ran; {}",
        player("$1")
    );
    let folder = Folder::with(&[("run.sh", &script)]);
    let mut command =
        folder.command("check santorini 'exec:sh run.sh {port}' --startup 1m --junit a.xml");
    let mut check = KillOnDrop(command.stdout(Stdio::piped()).spawn().unwrap());
    let first = BufReader::new(check.0.stdout.take().unwrap()).lines().next().unwrap().unwrap();
    assert_eq!(first, "ok    Register, Place and Game Over");
    std::fs::write(folder.0.path().join("go"), "").unwrap();
    assert_eq!(check.status(), Some(1));
    assert!(folder.read("a.xml").contains("<failure"));
}

#[test]
fn a_script_with_windows_line_ends_is_named() {
    let folder = Folder::with(&[("run.sh", "cd .\r\nexit 1\r\n")]);
    let out = folder.run("check santorini 'exec:sh run.sh {port}'").expect_status(1).out;
    assert!(out.contains("'run.sh' has Windows line ends (CRLF)"), "{out}");
}

#[test]
fn seconds_are_never_more_than_the_referee_allows() {
    let folder = Folder::with(&[]);
    for (flags, told) in [("--reply-limit 1.5", "1\n"), ("--reply-limit 2 --move-time 5s", "2\n")] {
        let player = "'exec:echo {seconds} > told; exit 1 # {port}'";
        folder.run(&format!("match santorini {player} random --games 1 {flags}")).expect_status(0);
        assert_eq!(folder.read("told"), told);
    }
}
