//! What each of the network's inputs stands for: where the pawns are, and what follows from that but
//! is hard to learn.

use crate::odds::DICE_RANGE;
use crate::progress::HOME;
use crate::seats::SEATS;

/// Progress runs from 0 at the start to [`HOME`].
pub(crate) const PROGRESS_VALUES: usize = HOME as usize + 1;
/// A count of one seat's pawns is 0 to 4.
pub(crate) const PAWN_COUNTS: usize = 5;
/// Some inputs give progress only roughly, as one of a few buckets.
pub(crate) const BUCKET_SIZE: u16 = 8;
/// The buckets that cover the ring. One more covers the rest of the home row.
pub(crate) const RING_BUCKETS: usize = 9;
pub(crate) const ALL_BUCKETS: usize = RING_BUCKETS + 1;
/// A seat's total progress has an input at every multiple of this. A total that lies between two
/// inputs is shared between them.
pub(crate) const TOTAL_STEP: usize = 16;
pub(crate) const TOTAL_INPUTS_PER_SEAT: usize = 4 * HOME as usize / TOTAL_STEP + 2;
const THREAT_KINDS: usize = 3;
/// The distance from a pawn to the blockade that stops it is 0 to [`DICE_RANGE`].
pub(crate) const BLOCKED_DISTANCES: usize = DICE_RANGE as usize + 1;

// The inputs come in groups. Each of these constants is the index of a group's first input.

/// A lone pawn, by seat and progress.
pub(crate) const LONE_PAWN_INPUTS: usize = 0;
/// A pawn in a blockade, by seat and progress.
pub(crate) const BLOCKADE_INPUTS: usize = LONE_PAWN_INPUTS + SEATS * PROGRESS_VALUES;
/// The pawns at start, by seat and count.
pub(crate) const AT_START_INPUTS: usize = BLOCKADE_INPUTS + SEATS * PROGRESS_VALUES;
/// The pawns at home, by seat and count.
pub(crate) const AT_HOME_INPUTS: usize = AT_START_INPUTS + SEATS * PAWN_COUNTS;
/// Total progress, by seat and multiple of [`TOTAL_STEP`].
pub(crate) const TOTAL_INPUTS: usize = AT_HOME_INPUTS + SEATS * PAWN_COUNTS;
/// The threat of a bop, by kind of threat, victim's seat, attacker's seat and victim's bucket.
pub(crate) const THREAT_INPUTS: usize = TOTAL_INPUTS + SEATS * TOTAL_INPUTS_PER_SEAT;
/// A pawn behind a blockade, by its seat, the blockade's seat and the distance. A distance of 0
/// means that the blockade is on the entry square.
pub(crate) const BLOCKED_INPUTS: usize =
    THREAT_INPUTS + THREAT_KINDS * SEATS * SEATS * RING_BUCKETS;
/// The risk of the penalty, by earlier doubles (1 or 2) and the bucket of the pawn it would cost.
pub(crate) const DOUBLES_INPUTS: usize = BLOCKED_INPUTS + SEATS * SEATS * BLOCKED_DISTANCES;
/// A player that is out of the game, by seat.
pub(crate) const ABSENT_INPUTS: usize = DOUBLES_INPUTS + 2 * ALL_BUCKETS;

pub(crate) const INPUT_COUNT: usize = ABSENT_INPUTS + SEATS;

#[derive(Clone, Copy)]
pub(crate) enum Threat {
    /// The dice alone can reach the victim. The input counts the rolls that do.
    ByDice,
    /// It takes a bonus to reach the victim.
    ByBonus,
    /// The dice can reach the victim, which is on a safety but will have to leave it.
    OnSafety,
}

/// What a count of 1 stands for, by kind of [`Threat`].
const THREAT_STEPS: [f32; THREAT_KINDS] = [1.0 / 18.0, 0.2, 0.5];

/// What a count of 1 stands for in `input`. The steps keep most inputs between 0 and 1.
pub(crate) fn input_step(input: usize) -> f32 {
    match input {
        TOTAL_INPUTS..THREAT_INPUTS => 1.0 / TOTAL_STEP as f32,
        THREAT_INPUTS..BLOCKED_INPUTS => {
            THREAT_STEPS[(input - THREAT_INPUTS) / (SEATS * SEATS * RING_BUCKETS)]
        }
        _ => 1.0,
    }
}
