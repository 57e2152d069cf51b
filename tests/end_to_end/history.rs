//! `check`, against players that refuse a board which cannot follow from the game so far.

use serde_json::Value;
use turnwire_core::{Question, Wire};
use turnwire_parcheesi::Parcheesi;
use turnwire_santorini::{Color, Santorini, Situation, Square, Squares, Worker};
use turnwire_tablut::{Position, Tablut};

use crate::check::with_status;
use crate::support::*;

/// Whether a player's first turn may be this one. `None` for a question that tells nothing.
type MayBeFirst<G> = fn(&Question<G>) -> Option<bool>;

const PARCHEESI: MayBeFirst<Parcheesi> = |question| {
    let Question::Choose(situation) = question else { return None };
    Some(situation.board.after_ejection(situation.color) == situation.board)
};
const SANTORINI: MayBeFirst<Santorini> = |question| {
    let Question::Choose(Situation::Play { board, color }) = question else { return None };
    let blocks: u8 = Squares::ALL.iter().map(|square| board.height(square)).sum();
    let is_in_a_corner = |worker: Worker| Square::CORNERS.contains(&board.square(worker));
    Some(blocks == *color as u8 && color.workers().into_iter().all(is_in_a_corner))
};
const TABLUT: MayBeFirst<Tablut> = |question| {
    let Question::Choose(situation) = question else { return None };
    Some(*situation.position() == Position::OPENING)
};

/// Plays the fallback, and hangs up on a first turn that cannot be one, or where `is_buggy`.
fn play_by_history<G: Wire>(
    peer: Peer,
    may_be_first: MayBeFirst<G>,
    is_buggy: fn(&Question<G>) -> bool,
) {
    let mut has_begun = false;
    play_with::<G>(peer, 0, |_, question| {
        if matches!(question, Question::Greet(_)) {
            has_begun = false;
        }
        if !has_begun {
            match may_be_first(question) {
                Some(true) => has_begun = true,
                Some(false) => return None,
                None => {}
            }
        }
        if is_buggy(question) {
            return None;
        }
        Some(answer_bytes(question, &question.fallback()))
    });
}

fn check<G: Wire>(may_be_first: MayBeFirst<G>, is_buggy: fn(&Question<G>) -> bool) -> RunResult {
    let player =
        as_started_program(&serve(move |peer| play_by_history(peer, may_be_first, is_buggy)));
    Folder::with(&[]).run(&format!("check {} {player} --games 0 --json", G::NAME))
}

fn names<'a>(report: &'a Value, status: &str) -> Vec<&'a str> {
    with_status(report, status).iter().map(|step| step["name"].as_str().unwrap()).collect()
}

#[test]
fn rules_are_found_in_legal_play_or_skipped_with_the_reason() {
    for (result, rule) in [
        (check(PARCHEESI, |_| false), "a bop earns 20"),
        (check(SANTORINI, |_| false), "a step goes up one level at most"),
        (check(TABLUT, |_| false), "white cannot enter or cross a camp"),
    ] {
        let report = result.expect_status(0).json();
        assert!(names(&report, "passed").contains(&rule), "{report:#}");
        for skipped in with_status(&report, "skipped") {
            assert!(skipped["problem"].to_string().contains("cannot follow from the game so far"));
        }
    }
}

#[test]
fn a_crash_on_one_position_is_not_taken_for_a_refusal() {
    let has_a_dome = |question: &Question<Santorini>| match question {
        Question::Choose(Situation::Play { board, .. }) => !board.at_least(4).is_empty(),
        _ => false,
    };
    let report = check::<Santorini>(|_| None, has_a_dome).expect_status(1).json();
    assert!(names(&report, "failed").contains(&"a dome cannot be entered or built on"));
    assert_eq!(names(&report, "skipped"), [""; 0]);
}

#[test]
fn a_player_that_we_cannot_start_again_plays_its_games_first() {
    let port = free_port();
    let mut check =
        Server::start(&format!("check santorini listen://{port} --startup 200ms --json"));
    play_by_history(Peer::dial(&check.address("referee", "")), SANTORINI, |_| false);
    let report = check.finish().expect_status(0).json();
    assert!(names(&report, "passed").contains(&"whole game 4, as white"), "{report:#}");
}

#[test]
fn a_player_that_cannot_play_one_side_is_not_taken_to_keep_history() {
    let plays_white = |question: &Question<Santorini>| {
        matches!(question, Question::Choose(Situation::Play { color: Color::White, .. }))
    };
    let report = check::<Santorini>(|_| Some(true), plays_white).expect_status(1).json();
    assert_eq!(names(&report, "failed"), ["white moves its own workers"]);
}
