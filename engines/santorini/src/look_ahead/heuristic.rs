//! A rough guess at which side stands better. It only orders the plays of a proof.

use turnwire_santorini::{Board, Color, Squares, Worker};
use turnwire_search::Score;

/// The value of a worker, by the level that it stands on.
const VALUE_OF_LEVEL: [Score; 4] = [0, 140, 400, 400];
/// The value of each square that it can step to, by that square's level.
const VALUE_OF_STEP: [Score; 4] = [4, 12, 35, 150];
/// The value of each neighbour that its square has: three in a corner, and eight in the middle.
const VALUE_OF_NEIGHBOUR: Score = 6;
/// The value of each raised opponent within two squares, which is near enough to block.
const VALUE_OF_GUARDING: Score = 25;

/// How much better `us` stands than the opponent.
pub(super) fn advantage(board: &Board, us: Color) -> Score {
    side_value(board, us) - side_value(board, us.opponent())
}

fn side_value(board: &Board, color: Color) -> Score {
    let [first, second] = color.opponent().workers();
    let opponents = board.square(first).alone() | board.square(second).alone();
    let raised_opponents = opponents & board.at_least(1);
    color.workers().into_iter().map(|worker| worker_value(board, worker, raised_opponents)).sum()
}

fn worker_value(board: &Board, worker: Worker, raised_opponents: Squares) -> Score {
    let square = board.square(worker);
    let mut value = VALUE_OF_LEVEL[usize::from(board.height(square))];

    let steps = board.steps(worker);
    for level in 0..4 {
        let steps_to_level = (steps & board.at_least(level)) - board.at_least(level + 1);
        value += VALUE_OF_STEP[usize::from(level)] * steps_to_level.len() as Score;
    }

    let guarded = square.neighbours().spread() & raised_opponents;
    value += VALUE_OF_NEIGHBOUR * square.neighbours().len() as Score;
    value += VALUE_OF_GUARDING * guarded.len() as Score;
    value
}
