//! The events that a running tournament reports.

use turnwire_core::Fault;
use turnwire_referee::GameRecord;

/// Something that has happened in a running tournament.
pub enum Progress<'a> {
    /// The entrant with this name could not be greeted. It still plays, and will likely forfeit.
    Unwell(&'a str, &'a Fault),
    /// The number of games that have been played, and the number that are scheduled so far.
    Scheduled(usize, usize),
    /// A game is over, and has this number in the store.
    Played(i64, &'a GameRecord),
    /// This many games had a timeout while others ran, and will be played again one at a time.
    Replaying(usize),
}
