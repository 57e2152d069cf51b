//! Notable values of a pawn's progress, as [`turnwire_parcheesi::Place::progress`] counts it.

/// The pawn is waiting to enter.
pub(crate) const START: u8 = 0;
/// The pawn has just entered.
pub(crate) const ENTRY: u8 = 5;
/// The pawn is on the last square of the ring before its home row.
pub(crate) const EXIT: u8 = 68;
/// The pawn has finished.
pub(crate) const HOME: u8 = 76;
