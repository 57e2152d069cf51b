//! A Tablut strategy: it takes a win, and otherwise as many soldiers as it can.

use std::process::ExitCode;

use turnwire::Clock;
use turnwire::tablut::{Move, Side, Situation, State, Turn, serve};

fn score(after: State, us: Side) -> (bool, bool, i32) {
    let soldiers = |side| after.board.soldiers(side).count_ones() as i32;
    (after.turn == us.wins(), after.turn != Turn::Draw, soldiers(us) - soldiers(us.opponent()))
}

fn choose(situation: &Situation, _: &Clock) -> Move {
    let position = situation.position();
    let worth = |&step: &Move| score(situation.play(step).expect("a legal move"), position.side);
    position.moves().max_by_key(worth).expect("a situation has a move")
}

fn main() -> ExitCode {
    serve(choose)
}
