//! `play`: its exit status, and a legacy program as its player.

use std::net::TcpListener;
use std::sync::mpsc::channel;
use std::sync::{Arc, Mutex};

use turnwire_core::Question;
use turnwire_santorini::{Santorini, Situation};

use crate::support::*;

/// Starts `play santorini`, and takes its call as the administrator.
fn join(flags: &str) -> (Server, Peer) {
    join_game("santorini", flags)
}

fn join_game(game: &str, flags: &str) -> (Server, Peer) {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let folder = Folder::with(&[]);
    let line = format!("play {game} --dial {} {flags}", listener.local_addr().unwrap());
    let player = Server::spawn(folder.command(&line), folder.0);
    (player, listener.accept().unwrap().0.into())
}

fn ask(administrator: &mut Peer, message: usize) -> String {
    administrator.send(SANTORINI_GAME.lines().nth(message).unwrap()).line()
}

#[test]
fn an_administrator_that_is_lost_in_mid_game_is_a_failure() {
    for (messages, status) in [(2, 1), (3, 1), (4, 0)] {
        let (player, mut administrator) = join("--as random");
        for message in 0..messages {
            ask(&mut administrator, message);
        }
        assert_eq!(administrator.send_and_read_all(""), "");
        let log = player.finish().expect_status(status).log;
        assert_eq!(log.contains("hung up in mid-game"), status == 1, "{log}");
    }
}

#[test]
fn the_end_of_parcheesi_is_logged_though_no_message_announces_it() {
    let (player, mut administrator) = join_game("parcheesi", "--as random");
    administrator.send_and_read_all(PARCHEESI_GAME);
    let log = player.finish().expect_status(0).log;
    assert!(log.lines().last().unwrap().contains("play has ended"), "{log}");
}

#[test]
fn a_started_player_is_held_to_the_deadline_and_its_late_reply_is_dropped() {
    let (release, released) = channel();
    let released = Arc::new(Mutex::new(released));
    let slow_to_place = as_started_program(&serve(move |peer| {
        play_with::<Santorini>(peer, 0, |_, question| match question {
            Question::Choose(Situation::Place { .. }) => {
                released.lock().unwrap().recv().ok().map(|()| b"[[2,2],[2,3]]".to_vec())
            }
            Question::Choose(_) => Some(br#"["blue2",["S","N"]]"#.to_vec()),
            _ => Some(answer_bytes(question, &question.fallback())),
        });
    }));

    let (mut player, mut administrator) = join(&format!("--as {slow_to_place} --deadline 1s"));
    ask(&mut administrator, 0);
    assert_eq!(ask(&mut administrator, 1), "[[0,0],[0,4]]\n");
    player.logged(&["playing the fallback move", "late"]);
    release.send(()).unwrap();
    assert_eq!(ask(&mut administrator, 2), "[\"blue2\",[\"S\",\"N\"]]\n");
    ask(&mut administrator, 3);
    drop(administrator);
    player.finish().expect_status(0);

    let (player, mut administrator) =
        join(&format!("--as {slow_to_place} --deadline 1s --no-fallback"));
    ask(&mut administrator, 0);
    assert!(ask(&mut administrator, 1).contains("Santorini is broken"));
    assert!(player.finish().expect_status(1).log.contains("late"));
}

#[test]
fn a_started_player_that_crashes_costs_no_game_but_fails_the_command() {
    let crashes = scripted_player::<Santorini>(|question, reply| {
        matches!(question, Question::Greet(())).then_some(reply)
    });
    let (player, mut administrator) = join(&format!("--as {}", as_started_program(&crashes)));
    let replies = [0, 1, 2, 3].map(|message| ask(&mut administrator, message));
    assert_eq!(replies[2..], ["[\"blue1\",[\"E\"]]\n", "\"OK\"\n"]);
    drop(administrator);
    assert!(player.finish().expect_status(1).log.contains("the player was lost"));
}
