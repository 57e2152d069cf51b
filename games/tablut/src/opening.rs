//! Random openings, so that players who never vary still play different games.

use rand::seq::IteratorRandom;
use turnwire_core::{Random, seeded};

use crate::bits::reach;
use crate::{Board, Position, Side};

/// How many random moves a varied opening has: two for each side.
const RANDOM_MOVE_COUNT: usize = 4;

/// The position after a few random moves that capture nothing, and leave nothing to capture.
pub(crate) fn varied_opening(seed: u64) -> Position {
    let mut random = seeded(seed);
    loop {
        // Every first move exposes a soldier, so only the last position is required to be quiet.
        let position = play_random_moves(&mut random);
        if is_quiet(position.board) {
            return position;
        }
    }
}

fn play_random_moves(random: &mut Random) -> Position {
    let mut position = Position::OPENING;
    for _ in 0..RANDOM_MOVE_COUNT {
        if let Some(chosen) = position.moves().choose(random) {
            let (next, _wins) = position.after(chosen);
            position = next;
        }
    }
    position
}

/// Whether every piece is still on the board, and neither side could capture a soldier.
fn is_quiet(board: Board) -> bool {
    board.piece_count() == Board::OPENING.piece_count()
        && !can_capture(Position { board, side: Side::White })
        && !can_capture(Position { board, side: Side::Black })
}

fn can_capture(position: Position) -> bool {
    let reachable = reach(position.board.pieces(position.side), position.board.occupied());
    position.capturing_squares() & reachable != 0
}
