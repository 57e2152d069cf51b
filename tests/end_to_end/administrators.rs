//! `check --administrator`, against a small administrator that listens and behaves in several ways.

use std::io::{BufRead, Write};
use std::net::TcpListener;

use serde_json::Value;
use turnwire_core::{Checkable, GameState, Opening, Wire};
use turnwire_parcheesi::Parcheesi;
use turnwire_santorini::Santorini;

use crate::check::with_status;
use crate::support::*;

/// Referees one game. On an illegal move it ejects the player, or else hangs up on everyone.
fn referee<G: Wire>(seats: &mut [Peer], seed: u64, ejects: bool) -> Option<()> {
    let mut state = G::GameState::new(seed, Opening::Standard);
    while let Some((seat, question)) = state.pending() {
        let mut message = Vec::new();
        G::write_question(&question, &mut message);
        seats[seat].0.get_mut().write_all(&message).ok()?;
        let mut reply = String::new();
        seats[seat].0.read_line(&mut reply).ok()?;
        if state.accept(&G::read_answer(&question, reply.as_bytes()).ok()?).is_err() {
            if !ejects {
                return None;
            }
            state.eject();
        }
    }
    Some(())
}

/// Checks an administrator whose seats are on the ports at these `offsets` from its first.
fn check<G: Checkable>(offsets: &'static [u16], ejects: bool) -> Value {
    let port = free_port();
    let listeners: Vec<_> = (0..=offsets[offsets.len() - 1])
        .map(|offset| TcpListener::bind(("127.0.0.1", port + offset)).unwrap())
        .collect();
    std::thread::spawn(move || {
        for seed in 0.. {
            let accept =
                |&offset: &u16| Peer::from(listeners[usize::from(offset)].accept().unwrap().0);
            referee::<G>(&mut Vec::from_iter(offsets.iter().map(accept)), seed, ejects);
        }
    });
    run(&format!("check {} tcp://{port} --administrator --json", G::NAME)).json()
}

#[test]
fn each_seat_may_have_its_own_port() {
    for (report, steps) in [
        (check::<Parcheesi>(&[0, 1, 2, 3], true), 1 + Parcheesi::ILLEGAL_MOVE_KINDS.len()),
        (check::<Santorini>(&[0, 1], true), 1 + Santorini::ILLEGAL_MOVE_KINDS.len()),
    ] {
        assert_eq!(with_status(&report, "passed").len(), steps, "{report:#}");
    }
}

#[test]
fn to_hang_up_on_everyone_is_not_to_reject_a_move() {
    for report in [check::<Parcheesi>(&[0; 4], false), check::<Santorini>(&[0; 2], false)] {
        assert_eq!(with_status(&report, "passed").len(), 1, "{report:#}");
        let problem = with_status(&report, "failed")[0]["problem"].to_string();
        assert!(
            problem.contains("which is illegal") && problem.contains("it hung up"),
            "{problem}"
        );
    }
}

/// It plays the other seats itself, so only its exit tells an ejection from a crash.
#[test]
#[cfg(target_os = "linux")]
fn a_crash_on_an_illegal_move_fails_with_the_exception() {
    let check = |on_cheating: &str| {
        let script = format!(
            "exec 3<>/dev/tcp/127.0.0.1/$1; head -2 game >&3; read -u 3; read -u 3 moves\n\
             [[ $moves == *enter-piece* && $moves != *move-piece* ]] || {{ {on_cheating}; }}"
        );
        let folder = Folder::with(&[("run.sh", &script), ("game", PARCHEESI_GAME)]);
        folder.run("check parcheesi 'exec:bash run.sh {port}' --administrator")
    };
    check("exit 0").expect_status(0);
    let out = check("echo 'ValueError: cheat' >&2; exit 1").expect_status(1).out;
    assert!(out.contains("and then it crashed") && out.contains("| ValueError: cheat\n"), "{out}");
}
