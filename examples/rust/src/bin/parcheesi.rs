//! A Parcheesi strategy: it plays the turn that leaves it furthest ahead.

use std::process::ExitCode;

use turnwire::Clock;
use turnwire::parcheesi::{Board, Color, Situation, Turn, serve};

/// How far a colour's pawns have come, added up.
fn progress(board: &Board, color: Color) -> i32 {
    board.progress(color).into_iter().map(i32::from).sum()
}

/// Our lead over each of the three opponents, added up.
fn score(board: &Board, us: Color) -> i32 {
    let lead_over = |opponent| progress(board, us) - progress(board, opponent);
    us.opponents().into_iter().map(lead_over).sum()
}

fn choose(situation: &Situation, _: &Clock) -> Turn {
    let choices = situation.choices().into_iter();
    let best = choices.max_by_key(|choice| score(&choice.board, situation.color));
    best.expect("a pass is a choice too").turn
}

fn main() -> ExitCode {
    serve(choose)
}
