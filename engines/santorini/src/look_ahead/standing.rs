//! A rough guess at who stands better, by which the likeliest defence is tried first.

use turnwire_santorini::{Board, Color, Squares};
use turnwire_search::Score;

/// What a worker is worth on each level.
const LEVEL: [Score; 4] = [0, 140, 400, 400];
/// What each square that it can step to is worth, by that square's level.
const STEP: [Score; 4] = [4, 12, 35, 150];
/// Each neighbour that its square has: three in a corner, and eight in the middle.
const ROOM: Score = 6;
/// Standing beside an opponent that is off the ground, where it can be blocked.
const MARKING: Score = 25;

/// How much better `us` stands than the opponent.
pub(super) fn standing(board: &Board, us: Color) -> Score {
    let of = |color: Color| -> Score {
        let rivals = color
            .opponent()
            .workers()
            .iter()
            .fold(Squares::NONE, |all, &worker| all | board.square(worker).alone());
        let worth = |worker| {
            let (square, steps) = (board.square(worker), board.steps(worker));
            let onto = |level: u8| {
                ((steps & board.at_least(level)) - board.at_least(level + 1)).len() as Score
                    * STEP[usize::from(level)]
            };
            let marks = (square.neighbours().spread() & rivals & board.at_least(1)).len() as Score;
            LEVEL[usize::from(board.height(square))]
                + (0..4).map(onto).sum::<Score>()
                + ROOM * square.neighbours().len() as Score
                + MARKING * marks
        };
        color.workers().map(worth).iter().sum()
    };
    of(us) - of(us.opponent())
}
