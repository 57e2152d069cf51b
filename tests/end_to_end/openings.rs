//! Balanced openings, and openings from a file.

use std::collections::HashSet;

use turnwire_core::{GameState, Refereed};
use turnwire_santorini::Santorini;
use turnwire_tablut::Tablut;

use crate::support::*;

/// White moves its king to the edge at once.
const WHITE_WINS: &str = "B......../........./..K....../........./....T..../........./........./........./........B white";

fn assert_distinct_positions<G: Refereed>(lines: &str, count: usize) {
    assert_eq!(lines.lines().collect::<HashSet<_>>().len(), count);
    assert!(lines.lines().all(|line| G::GameState::from_notation(line, 0).is_ok()));
}

fn check_openings<G: Refereed>() {
    assert_distinct_positions::<G>(G::BALANCED_OPENINGS.unwrap(), 3000);

    let make = |flags| run(&format!("openings {} --count 4 {flags}", G::NAME)).expect_status(0).out;
    let made = make("--threads 1");
    assert_distinct_positions::<G>(&made, 4);
    assert_eq!(make("--threads 2"), made);
}

#[test]
fn openings_are_distinct_and_do_not_depend_on_the_threads() {
    check_openings::<Santorini>();
    check_openings::<Tablut>();
    assert!(run("openings parcheesi").expect_status(2).log.contains("has dice"));
}

#[test]
fn a_test_starts_from_balanced_openings_unless_it_is_told_otherwise() {
    let first_board = |flags: &str| {
        let folder = Folder::with(&[]);
        let line = "match tablut random random --games 1 --seed 1 --store turnwire.db";
        folder.run(&format!("{line} {flags}")).expect_status(0);
        let replay = folder.run("replay 1").out;
        replay[replay.find("   a b c").unwrap()..].lines().take(10).collect::<String>()
    };
    assert_eq!(first_board("--sprt"), first_board("--openings Balanced"));
    assert_ne!(first_board("--sprt"), first_board(""));
    assert_eq!(first_board("--sprt --openings varied"), first_board(""));
}

#[test]
fn every_game_can_start_from_a_file_as_people_save_it() {
    for (players, position, winner) in [
        ("tablut best best", WHITE_WINS, "white"),
        ("santorini best best", "00000/00000/00230/00000/00000 00,04/22,44 white", "white"),
        (
            "parcheesi best best best best",
            "S,S,S,S/S,S,S,S/H,H,H,r6/S,S,S,S blue doubles=1",
            "blue",
        ),
    ] {
        let folder = Folder::with(&[]);
        let text = format!("\u{feff}# my openings\r\n\r\n  {position}  # the only one\r\n");
        let utf16: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
        std::fs::write(folder.0.path().join("My Book.txt"), utf16).unwrap();

        let line = format!("match {players} --nodes 50 --seed 1 --openings 'My Book.txt' --json");
        let result = folder.run(&line).expect_status(0);
        for (player, wins) in result.column("wins").into_iter().enumerate() {
            assert!(
                wins > 0 && result.json()["players"][player]["by_seat"][winner]["wins"] == wins
            );
        }
        assert_eq!(result.log, "");
    }
}

#[test]
fn a_tournament_reads_its_openings_from_beside_its_file() {
    let folder = Folder::with(&[]);
    let cup = "game = 'tablut'\nseed = 1\nnodes = 50\nopenings = 'book.txt'\n\
               entrant = [{name = 'a', player = 'best'}, {name = 'b', player = 'easy'}]";
    std::fs::create_dir(folder.0.path().join("term")).unwrap();
    std::fs::write(folder.0.path().join("term/cup.toml"), cup).unwrap();
    assert!(folder.run("tournament term/cup.toml").expect_status(2).log.contains("no such file"));

    std::fs::write(folder.0.path().join("term/book.txt"), WHITE_WINS).unwrap();
    for _run in 0..2 {
        assert_eq!(folder.run("tournament term/cup.toml --json").column("wins"), [1, 1]);
    }
}

#[test]
fn a_wrong_file_is_refused_with_its_line_and_its_cause() {
    for (game, text, cause) in [
        (
            "tablut",
            format!("{WHITE_WINS}\n\n{}", WHITE_WINS.replace('K', ".")),
            "line 3 is no position of tablut: a board has one king, not 0",
        ),
        ("tablut", WHITE_WINS.replace("white", "red"), "white or black, not 'red'"),
        ("tablut", WHITE_WINS.replace("..K", "K.."), "the game is over"),
        ("tablut", "# none".to_owned(), "it has no position"),
        ("santorini", WHITE_WINS.to_owned(), "a position is five rows of heights"),
        ("santorini", "00000/00000/00000/00000/00000 11,11/22,33 blue".to_owned(), "two workers"),
    ] {
        let folder = Folder::with(&[("book.txt", &text)]);
        let log =
            folder.run(&format!("match {game} best best --openings book.txt")).expect_status(2).log;
        assert!(log.contains(cause), "{log}");
    }
    let log = run("match tablut best best --openings balnced").expect_status(2).log;
    assert!(log.contains("standard, varied, balanced or a file"), "{log}");
}
