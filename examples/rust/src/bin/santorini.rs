//! A Santorini strategy: it climbs, and leaves the opponent no winning step.

use std::process::ExitCode;

use turnwire::Clock;
use turnwire::santorini::{Board, Color, Move, Play, Situation, serve};

/// Scores are compared field by field, so an earlier field matters more.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Score {
    wins: bool,
    is_safe: bool,
    total_height: u8,
}

fn score(board: &Board, us: Color, play: Play) -> Score {
    let after = board.play(us, play).expect("a legal play");
    let heights = us.workers().map(|worker| after.height(after.square(worker)));
    Score {
        // Only a winning play has no build.
        wins: play.build.is_none(),
        is_safe: after.winning_steps(us.opponent()).is_empty(),
        total_height: heights.iter().sum(),
    }
}

fn choose(situation: &Situation, _: &Clock) -> Move {
    // While the workers are being placed, any legal move will do.
    let Situation::Play { color, board } = *situation else { return situation.first_move() };
    let best = board.plays(color).max_by_key(|&play| score(&board, color, play));
    best.map_or(Move::Stuck, Move::Play)
}

fn main() -> ExitCode {
    serve(choose)
}
