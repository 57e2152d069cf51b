//! A pawn's *progress*: how many steps it has come along its own colour's path.
//!
//! Progress counts from the square after the colour's exit, so every move is an addition. It is 1
//! to 68 on the ring, and 69 to 75 in the home row.

/// The board is a cross with four arms. Each arm has this many squares of the ring.
pub(crate) const SQUARES_PER_ARM: u8 = 17;
pub(crate) const RING_SQUARES: u8 = 4 * SQUARES_PER_ARM;
pub(crate) const HOME_ROW_SQUARES: u8 = 7;

/// The progress of a pawn that is waiting to enter.
pub(crate) const START: u8 = 0;
/// The progress of a pawn that has just entered.
pub(crate) const ENTRY: u8 = 5;
/// The progress of a pawn that has finished.
pub(crate) const HOME: u8 = RING_SQUARES + HOME_ROW_SQUARES + 1;

/// Whether a square of the ring is a safety. Every arm has its safeties in the same places, so
/// `square` may be either the square's number or a pawn's progress.
#[inline]
pub(crate) fn is_safety(square: u8) -> bool {
    matches!(square % SQUARES_PER_ARM, 0 | 5 | 12)
}
