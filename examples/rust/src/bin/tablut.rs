//! A Tablut strategy: it takes a win, and otherwise as many soldiers as it can.

use std::process::ExitCode;

use turnwire::Clock;
use turnwire::tablut::{Move, Side, Situation, Turn, serve};

/// Scores are compared field by field, so an earlier field matters more.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Score {
    wins: bool,
    avoids_draw: bool,
    soldier_lead: i32,
}

fn score(situation: &Situation, us: Side, step: Move) -> Score {
    let after = situation.play(step).expect("a legal move");
    let soldiers = |side| after.board.soldiers(side).count_ones() as i32;
    Score {
        wins: after.turn == us.wins(),
        avoids_draw: after.turn != Turn::Draw,
        soldier_lead: soldiers(us) - soldiers(us.opponent()),
    }
}

fn choose(situation: &Situation, _: &Clock) -> Move {
    let position = situation.position();
    let best = position.moves().max_by_key(|&step| score(situation, position.side, step));
    best.expect("a situation has a move")
}

fn main() -> ExitCode {
    serve(choose)
}
