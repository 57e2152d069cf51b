//! Engines that choose one move at a time, and never look at the board.

use std::cmp::Reverse;

use rand::RngExt;
use turnwire_core::{SearchLimits, seeded};
use turnwire_parcheesi::{Move, Situation, Turn};

/// Picks each move at random.
pub(crate) fn random(situation: &Situation, limits: &SearchLimits<'_>) -> Turn {
    let mut random = seeded(limits.budget.seed);
    situation.turn_by(|moves| random.random_range(0..moves.len()))
}

/// Moves the furthest pawn that can move.
pub(crate) fn front(situation: &Situation, _: &SearchLimits<'_>) -> Turn {
    turn_by_lowest_key(situation, Reverse)
}

/// Moves the least advanced pawn that can move, so it enters whenever it can.
pub(crate) fn back(situation: &Situation, _: &SearchLimits<'_>) -> Turn {
    turn_by_lowest_key(situation, |progress| progress)
}

/// Builds a turn by always moving the pawn whose progress gives the lowest `key`.
fn turn_by_lowest_key<K: Ord>(situation: &Situation, key: fn(Option<u8>) -> K) -> Turn {
    let key_of = |step: Move| key(step.origin().progress(situation.color));
    situation.turn_by(|moves| {
        let lowest = (0..moves.len()).min_by_key(|&index| key_of(moves[index]));
        lowest.unwrap_or(0)
    })
}

#[cfg(test)]
mod tests {
    use turnwire_core::Budget;
    use turnwire_parcheesi::{Color, Dice};

    use super::*;

    #[test]
    fn front_and_back_follow_the_path_and_not_the_square_numbers() {
        let board = "S,S,S,S/60,3,S,H/S,S,S,S/S,S,S,S".parse().unwrap();
        let situation = Situation::new(board, Color::Red, Dice::new(&[5, 1]).unwrap());
        let limits = SearchLimits::new(Budget::of(Default::default()));
        assert_eq!(
            front(&situation, &limits).to_string(),
            "red 1 moves 5 from square 3, red 1 moves 1 from square 8"
        );
        assert_eq!(
            back(&situation, &limits).to_string(),
            "red 2 enters, red 2 moves 1 from square 22"
        );
    }
}
