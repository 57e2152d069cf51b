//! Finds illegal moves, to test whether a server refuses them.

use crate::bits::{CAMPS, THRONE, squares};
use crate::{IllegalMove, Move, Position, Square};

const OPPONENTS_PIECE: &str = "moving the opponent's piece";
const STANDING_STILL: &str = "standing still";
const DIAGONAL: &str = "moving diagonally";
const JUMPING: &str = "jumping a piece";
const CROSSING_THE_THRONE: &str = "crossing the throne";
const ENTERING_A_CAMP: &str = "entering a camp";

/// The name of each kind of illegal move that is tested.
pub(crate) const KINDS: &[&str] =
    &[OPPONENTS_PIECE, STANDING_STILL, DIAGONAL, JUMPING, CROSSING_THE_THRONE, ENTERING_A_CAMP];

/// The illegal moves in `position` that are of one of the [`KINDS`], each after its kind.
pub(crate) fn with_kinds(position: &Position) -> Vec<(&'static str, Move)> {
    let mut moves = Vec::new();
    for (illegal_move, rule) in with_broken_rules(position) {
        if let Some(kind) = kind_of(position, illegal_move, rule) {
            moves.push((kind, illegal_move));
        }
    }
    moves
}

/// Every illegal move of any piece, with the rule that it breaks.
pub(crate) fn with_broken_rules(position: &Position) -> impl Iterator<Item = (Move, IllegalMove)> {
    let origins = squares(position.board.occupied());
    let candidates = origins.flat_map(|from| Square::all().map(move |to| Move { from, to }));
    candidates.filter_map(|candidate| {
        let rule = position.play(candidate).err()?;
        Some((candidate, rule))
    })
}

/// The kind of an illegal move, or `None` if it would make a poor test.
///
/// Where possible, a test breaks only one rule. Otherwise a server could refuse it for another.
fn kind_of(position: &Position, illegal_move: Move, rule: IllegalMove) -> Option<&'static str> {
    let ends_on_free_square = !illegal_move.to.is_in(position.board.occupied() | CAMPS | THRONE);
    let opponents_turn = Position { side: position.side.opponent(), ..*position };

    match rule {
        IllegalMove::NotOwn { .. } if opponents_turn.play(illegal_move).is_ok() => {
            Some(OPPONENTS_PIECE)
        }
        IllegalMove::Standstill(_) => Some(STANDING_STILL),
        IllegalMove::Diagonal(_) if ends_on_free_square => Some(DIAGONAL),
        IllegalMove::Blocked { .. } if ends_on_free_square => Some(JUMPING),
        IllegalMove::Throne(_) => Some(CROSSING_THE_THRONE),
        IllegalMove::Camp { square, .. } if square == illegal_move.to => Some(ENTERING_A_CAMP),
        _ => None,
    }
}
