//! A Santorini strategy: it climbs, and leaves the opponent no winning step.

use std::process::ExitCode;

use turnwire::Clock;
use turnwire::santorini::{Board, Color, Move, Play, Situation, serve};

fn score(board: &Board, us: Color, play: Play) -> (bool, bool, u8) {
    let after = board.play(us, play).expect("a legal play");
    let heights = us.workers().map(|worker| after.height(after.square(worker)));
    let (wins, is_safe) = (play.build.is_none(), after.winning_steps(us.opponent()).is_empty());
    (wins, is_safe, heights.iter().sum())
}

fn choose(situation: &Situation, _: &Clock) -> Move {
    let Situation::Play { color, board } = *situation else { return situation.first_move() };
    let best = board.plays(color).max_by_key(|&play| score(&board, color, play));
    best.map_or(Move::Stuck, Move::Play)
}

fn main() -> ExitCode {
    serve(choose)
}
