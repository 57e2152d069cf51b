//! The chances of what one roll can do.

/// The furthest that two dice move a pawn.
pub(crate) const DICE_RANGE: u8 = 12;
/// The furthest that one die and the bonus for a bop move a pawn.
pub(crate) const BONUS_RANGE: u8 = 26;

/// The chance that a roll enters a pawn.
pub(crate) const ENTERING_CHANCE: f32 = 15.0 / 36.0;

/// About the chance that a roll, or a bonus after it, moves a pawn exactly `distance` squares.
pub(crate) fn hitting_chance(distance: u8) -> f32 {
    let rolls = match distance {
        1..=6 => 10.0 + f32::from(distance),
        7..=DICE_RANGE => 14.0 - f32::from(distance),
        13..=BONUS_RANGE => 0.7,
        _ => 0.0,
    };
    rolls / 36.0
}
