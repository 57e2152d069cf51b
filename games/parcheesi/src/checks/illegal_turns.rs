//! Illegal turns to send to an administrator, which should reject them.

use crate::{IllegalTurn, Move, Situation, Turn};

const WRONG_COLOR: &str = "moving another colour's pawn";
const PAWN_NOT_THERE: &str = "moving a pawn from where it is not";
const NO_ENTERING_ROLL: &str = "entering without a 5";
const NO_SUCH_DIE: &str = "using a die that was not rolled";
const OVERSHOOT: &str = "overshooting home";
const BLOCKADE: &str = "passing a blockade";
const SAFETY: &str = "bopping on a safety";
const BLOCKADE_MOVED: &str = "moving a blockade together";
const UNUSED_ENTRY: &str = "not entering when it must";
const UNUSED_DIE: &str = "leaving a die unplayed";

/// The name of each kind of illegal turn, as a report shows it.
pub(super) const KINDS: &[&str] = &[
    WRONG_COLOR,
    PAWN_NOT_THERE,
    NO_ENTERING_ROLL,
    NO_SUCH_DIE,
    OVERSHOOT,
    BLOCKADE,
    SAFETY,
    BLOCKADE_MOVED,
    UNUSED_ENTRY,
    UNUSED_DIE,
];

/// Some illegal turns in `situation`, each with its name in [`KINDS`].
pub(super) fn find(situation: &Situation) -> Vec<(&'static str, Turn)> {
    let mut found = Vec::new();
    for moves in candidate_turns(situation) {
        if let Err(illegal) = situation.play(&moves)
            && let Ok(turn) = Turn::try_from(moves.as_slice())
        {
            found.push((kind_of(&illegal), turn));
        }
    }
    found
}

/// The pass, and many turns of two moves. Some are legal.
///
/// A turn plays both dice so that, where possible, it breaks only the rule that is being tested.
fn candidate_turns(situation: &Situation) -> Vec<Vec<Move>> {
    let pass = Vec::new();
    let mut turns = vec![pass];
    let [first_die, second_die] = *situation.dice.faces() else { return turns };

    let color = situation.color;
    let wrong_die = second_die % 6 + 1;
    let from_wrong_square =
        Move::Main { pawn: color.pawns()[0], start: color.entry(), distance: second_die };
    let mut second_moves = candidate_moves(situation, second_die);
    second_moves.extend(candidate_moves(situation, wrong_die));
    second_moves.push(from_wrong_square);

    for first in candidate_moves(situation, first_die) {
        for &second in &second_moves {
            turns.push(vec![first, second]);
        }
    }
    turns
}

/// A move of `distance` for each of the mover's pawns, and for one pawn of another colour.
fn candidate_moves(situation: &Situation, distance: u8) -> Vec<Move> {
    let opposing_pawn = situation.color.opponents()[0].pawns()[0];
    let pawns = situation.color.pawns().into_iter().chain([opposing_pawn]);
    pawns.map(|pawn| Move::from_place(pawn, situation.board.place(pawn), distance)).collect()
}

fn kind_of(illegal: &IllegalTurn) -> &'static str {
    match illegal {
        IllegalTurn::WrongColor { .. } => WRONG_COLOR,
        IllegalTurn::PawnNotThere { .. } => PAWN_NOT_THERE,
        IllegalTurn::NoEnteringRoll { .. } => NO_ENTERING_ROLL,
        IllegalTurn::NoSuchDie { .. } | IllegalTurn::TooLong(_) => NO_SUCH_DIE,
        IllegalTurn::Overshoot { .. } => OVERSHOOT,
        IllegalTurn::Blockade { .. } => BLOCKADE,
        IllegalTurn::Safety { .. } => SAFETY,
        IllegalTurn::BlockadeMoved(..) => BLOCKADE_MOVED,
        IllegalTurn::UnusedEntry(_) => UNUSED_ENTRY,
        IllegalTurn::UnusedDie { .. } => UNUSED_DIE,
    }
}
