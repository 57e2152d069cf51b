//! A Parcheesi strategy: it plays the turn that leaves it furthest ahead.

use std::process::ExitCode;

use turnwire::Clock;
use turnwire::parcheesi::{Board, Color, Situation, Turn, serve};

fn score(board: &Board, us: Color) -> i32 {
    let progress = |color| board.progress(color).map(i32::from).iter().sum::<i32>();
    3 * progress(us) - us.opponents().map(progress).iter().sum::<i32>()
}

fn choose(situation: &Situation, _: &Clock) -> Turn {
    let choices = situation.choices().into_iter();
    let best = choices.max_by_key(|choice| score(&choice.board, situation.color));
    best.expect("a pass is a choice too").turn
}

fn main() -> ExitCode {
    serve(choose)
}
