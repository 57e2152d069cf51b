//! The chances of what one roll can do.

/// The furthest that two dice move a pawn.
pub(crate) const DICE_RANGE: u8 = 12;
/// The furthest that one die and the bonus for a bop move a pawn.
pub(crate) const BONUS_RANGE: u8 = 26;

/// How many of the 36 rolls enter a pawn.
pub(crate) const ENTERING_ROLLS: u8 = 15;

/// About how many of the 36 rolls move a pawn exactly `distance` squares, within [`DICE_RANGE`].
#[inline(always)]
pub(crate) fn hitting_rolls(distance: u16) -> u16 {
    if distance <= 6 { 10 + distance } else { 14_u16.saturating_sub(distance) }
}

/// The chance that a roll enters a pawn.
pub(crate) const ENTERING_CHANCE: f32 = ENTERING_ROLLS as f32 / 36.0;

/// About the chance that a roll, or a bonus after it, moves a pawn exactly `distance` squares.
pub(crate) fn hitting_chance(distance: u8) -> f32 {
    let rolls = match distance {
        1..=DICE_RANGE => hitting_rolls(distance.into()).into(),
        13..=BONUS_RANGE => 0.7,
        _ => 0.0,
    };
    rolls / 36.0
}

/// Each of the 21 different rolls, numbered as in [`BeforeRoll::roll`], with its probability. The
/// order of two dice does not matter.
///
/// [`BeforeRoll::roll`]: turnwire_parcheesi::BeforeRoll::roll
pub(crate) fn distinct_rolls() -> impl Iterator<Item = (u8, f32)> {
    (0..6).flat_map(|low_die| {
        (low_die..6).map(move |high_die| {
            let orders = if low_die == high_die { 1.0 } else { 2.0 };
            (6 * low_die + high_die, orders / 36.0)
        })
    })
}
