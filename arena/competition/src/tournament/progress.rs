//! The events that a running tournament reports.

use turnwire_core::Fault;
use turnwire_referee::GameRecord;

/// Something that has happened in a running tournament.
pub enum Progress<'a> {
    /// One more of a league's entrants is ready to play, or has failed to build.
    Built {
        /// How many are done.
        done: usize,
        /// How many there are.
        total: usize,
    },
    /// An entrant could not be greeted. It still plays, and will likely forfeit.
    GreetingFailed {
        /// The entrant's name.
        entrant: &'a str,
        /// What went wrong.
        fault: &'a Fault,
    },
    /// An entrant has stayed away twice, and forfeits its games in this run with no more waiting.
    GivenUp {
        /// The entrant's name.
        entrant: &'a str,
    },
    /// More games have been scheduled.
    Scheduled {
        /// How many games have been played.
        played: usize,
        /// How many are scheduled so far, including those.
        total: usize,
    },
    /// A game is over, and has been stored.
    Played {
        /// Its number in the store.
        id: i64,
        /// What happened in it, without its messages.
        record: &'a GameRecord,
    },
    /// Some games had a timeout while others ran, and will be played again one at a time.
    Replaying {
        /// How many they are.
        games: usize,
    },
}
