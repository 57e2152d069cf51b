//! The network's inputs: where the pawns are, and what follows from that but is hard to learn.
//!
//! Seats are counted from the one that rolls next, so one network serves all four colours.

use arrayvec::ArrayVec;
use turnwire_parcheesi::{BeforeRoll, Color, Place};
use turnwire_search::chances::Feature;

use crate::odds::{BONUS_RANGE, DICE_RANGE, ENTERING_CHANCE, hitting_chance};
use crate::progress::{ENTRY, EXIT, HOME, START};

const SEATS: usize = 4;
const RING_SQUARES: u8 = 68;
const SQUARES_BETWEEN_SEATS: u8 = 17;
/// The extra move that a bop earns.
const BOP_BONUS: u8 = 20;

/// Progress runs from [`START`] to [`HOME`].
const PROGRESS_VALUES: usize = HOME as usize + 1;
/// A count of one seat's pawns is 0 to 4.
const PAWN_COUNTS: usize = 5;
/// Some inputs give progress only roughly, as one of a few buckets.
const BUCKET_SIZE: u8 = 8;
/// The buckets that cover the ring. One more covers the rest of the home row.
const RING_BUCKETS: usize = 9;
const ALL_BUCKETS: usize = RING_BUCKETS + 1;
/// A seat's total progress has an input at every multiple of this. A total that lies between two
/// inputs is shared between them.
const TOTAL_STEP: usize = 16;
const TOTAL_INPUTS_PER_SEAT: usize = 4 * HOME as usize / TOTAL_STEP + 2;
const THREAT_KINDS: usize = 3;
/// The distance from a pawn to the blockade that stops it is 0 to [`DICE_RANGE`].
const BLOCKED_DISTANCES: usize = DICE_RANGE as usize + 1;

// The inputs come in groups. Each of these constants is the index of a group's first input.

/// A lone pawn, by seat and progress.
const LONE_PAWN_INPUTS: usize = 0;
/// A pawn in a blockade, by seat and progress.
const BLOCKADE_INPUTS: usize = LONE_PAWN_INPUTS + SEATS * PROGRESS_VALUES;
/// The pawns at start, by seat and count.
const AT_START_INPUTS: usize = BLOCKADE_INPUTS + SEATS * PROGRESS_VALUES;
/// The pawns at home, by seat and count.
const AT_HOME_INPUTS: usize = AT_START_INPUTS + SEATS * PAWN_COUNTS;
/// Total progress, by seat and multiple of [`TOTAL_STEP`].
const TOTAL_INPUTS: usize = AT_HOME_INPUTS + SEATS * PAWN_COUNTS;
/// The chance of a bop, by kind of threat, victim's seat, attacker's seat and victim's bucket.
const THREAT_INPUTS: usize = TOTAL_INPUTS + SEATS * TOTAL_INPUTS_PER_SEAT;
/// A pawn behind a blockade, by its seat, the blockade's seat and the distance. A distance of 0
/// means that the blockade is on the entry square.
const BLOCKED_INPUTS: usize = THREAT_INPUTS + THREAT_KINDS * SEATS * SEATS * RING_BUCKETS;
/// The risk of the penalty, by earlier doubles (1 or 2) and the bucket of the pawn it would cost.
const DOUBLES_INPUTS: usize = BLOCKED_INPUTS + SEATS * SEATS * BLOCKED_DISTANCES;
/// A player that is out of the game, by seat.
const ABSENT_INPUTS: usize = DOUBLES_INPUTS + 2 * ALL_BUCKETS;

pub(crate) const INPUT_COUNT: usize = ABSENT_INPUTS + SEATS;

/// Each of sixteen pawns may threaten twelve others, and adds a few more features of its own.
const MAX_FEATURES: usize = 288;

/// The inputs of one position that are not zero.
pub(crate) type Features = ArrayVec<Feature, MAX_FEATURES>;

enum Threat {
    /// The dice alone can reach the victim.
    ByDice,
    /// It takes a bonus to reach the victim.
    ByBonus,
    /// The dice can reach the victim, which is on a safety but will have to leave it.
    OnSafety,
}

/// A pawn that is on the ring.
#[derive(Clone, Copy)]
struct RingPawn {
    seat: usize,
    progress: u8,
    /// Its square, numbered as if seat 0 were green.
    square: u8,
    is_in_blockade: bool,
}

type RingPawns = ArrayVec<RingPawn, 16>;

/// Replaces `features` with those of `position`.
///
/// The network adds them up in this order, so a different order would round differently.
pub(crate) fn extract_features(position: &BeforeRoll, features: &mut Features) {
    features.clear();
    let mut ring = RingPawns::new();
    let mut is_waiting_to_enter = [false; SEATS];

    for (seat, is_waiting) in is_waiting_to_enter.iter_mut().enumerate() {
        let color = Color::ALL[(position.color as usize + seat) % SEATS];
        let pawns = position.board.progress(color);
        add_pawns(features, &mut ring, seat, pawns);
        add_totals(features, seat, pawns);
        if position.absent[color as usize] {
            add(features, ABSENT_INPUTS + seat, 1.0);
        } else {
            *is_waiting = pawns.contains(&START);
        }
    }

    if position.earlier_doubles > 0 {
        add_penalty_risk(features, position);
    }
    for pawn in &ring {
        add_what_lies_ahead(features, pawn, &ring);
    }
    for (seat, is_waiting) in is_waiting_to_enter.into_iter().enumerate() {
        if is_waiting {
            add_what_lies_at_entry(features, seat, &ring);
        }
    }
}

/// Adds each of a seat's pawns that is in play, and lists those that are on the `ring`.
fn add_pawns(features: &mut Features, ring: &mut RingPawns, seat: usize, pawns: [u8; 4]) {
    for progress in pawns {
        if progress == START || progress == HOME {
            continue;
        }
        let is_in_blockade = count_at(pawns, progress) == 2;
        let group = if is_in_blockade { BLOCKADE_INPUTS } else { LONE_PAWN_INPUTS };
        add(features, group + seat * PROGRESS_VALUES + usize::from(progress), 1.0);

        if progress <= EXIT {
            let square = (progress + SQUARES_BETWEEN_SEATS * seat as u8) % RING_SQUARES;
            ring.push(RingPawn { seat, progress, square, is_in_blockade });
        }
    }
}

/// Adds how many of a seat's pawns are at start and at home, and their total progress.
fn add_totals(features: &mut Features, seat: usize, pawns: [u8; 4]) {
    add(features, AT_START_INPUTS + seat * PAWN_COUNTS + count_at(pawns, START), 1.0);
    add(features, AT_HOME_INPUTS + seat * PAWN_COUNTS + count_at(pawns, HOME), 1.0);

    let total: usize = pawns.into_iter().map(usize::from).sum();
    let lower_input = TOTAL_INPUTS + seat * TOTAL_INPUTS_PER_SEAT + total / TOTAL_STEP;
    let upper_share = (total % TOTAL_STEP) as f32 / TOTAL_STEP as f32;
    add(features, lower_input, 1.0 - upper_share);
    add(features, lower_input + 1, upper_share);
}

/// Adds what a third double would cost a player that has already rolled one or two.
fn add_penalty_risk(features: &mut Features, position: &BeforeRoll) {
    let pawns = position.board.progress(position.color);
    let furthest = pawns.into_iter().filter(|&progress| progress != HOME).max().unwrap_or(START);
    let row = usize::from(position.earlier_doubles - 1);
    add(features, DOUBLES_INPUTS + row * ALL_BUCKETS + bucket(furthest), 1.0);
}

/// Adds the blockade that stops a pawn on the ring, and the opponents that it can reach.
fn add_what_lies_ahead(features: &mut Features, attacker: &RingPawn, ring: &[RingPawn]) {
    // The pawn's reach ends at its exit, or just before the nearest blockade.
    let mut reach = BONUS_RANGE.min(EXIT - attacker.progress);
    let mut nearest_blockade = None;
    for other in ring.iter().filter(|other| other.is_in_blockade) {
        let distance = ring_distance(attacker.square, other.square);
        if (1..=reach).contains(&distance) {
            reach = distance - 1;
            nearest_blockade = Some(other);
        }
    }
    if let Some(blockade) = nearest_blockade
        && reach < DICE_RANGE
    {
        add(features, blocked_input(attacker.seat, blockade, reach + 1), 1.0);
    }

    for victim in ring.iter().filter(|victim| victim.seat != attacker.seat) {
        let distance = ring_distance(attacker.square, victim.square);
        if distance > reach {
            continue;
        }
        let is_in_dice_range = distance <= DICE_RANGE;
        let is_on_safety = Place::Ring(victim.square).is_safety();
        let (kind, value) = match (is_in_dice_range, is_on_safety) {
            (true, false) => (Threat::ByDice, 2.0 * hitting_chance(distance)),
            (true, true) => (Threat::OnSafety, 0.5),
            (false, false) if distance == BOP_BONUS => (Threat::ByBonus, 0.6),
            (false, false) => (Threat::ByBonus, 0.2),
            (false, true) => continue,
        };
        add(features, threat_input(kind, victim, attacker.seat), value);
    }
}

/// Adds the blockade that stops a seat from entering, and the opponents that it can bop by
/// entering.
fn add_what_lies_at_entry(features: &mut Features, seat: usize, ring: &[RingPawn]) {
    let entry_square = ENTRY + SQUARES_BETWEEN_SEATS * seat as u8;
    for other in ring {
        let distance = ring_distance(entry_square, other.square);
        if other.is_in_blockade {
            if distance == 0 {
                add(features, blocked_input(seat, other, 0), 0.5);
            }
        } else if other.seat != seat {
            // As for the other threats by dice, the value is twice the chance.
            let value = match distance {
                0 => 2.0 * ENTERING_CHANCE,
                1..=6 => 4.0 / 36.0,
                _ => continue,
            };
            add(features, threat_input(Threat::ByDice, other, seat), value);
        }
    }
}

#[inline]
fn add(features: &mut Features, input: usize, value: f32) {
    features.push(Feature { index: input as u16, value });
}

fn threat_input(kind: Threat, victim: &RingPawn, attacker_seat: usize) -> usize {
    let row = (kind as usize * SEATS + victim.seat) * SEATS + attacker_seat;
    THREAT_INPUTS + row * RING_BUCKETS + bucket(victim.progress)
}

fn blocked_input(seat: usize, blockade: &RingPawn, distance: u8) -> usize {
    let row = seat * SEATS + blockade.seat;
    BLOCKED_INPUTS + row * BLOCKED_DISTANCES + usize::from(distance)
}

fn bucket(progress: u8) -> usize {
    usize::from(progress / BUCKET_SIZE)
}

fn count_at(pawns: [u8; 4], progress: u8) -> usize {
    pawns.iter().filter(|&&other| other == progress).count()
}

/// How many steps forward it is from one square of the ring to another.
fn ring_distance(from: u8, to: u8) -> u8 {
    if to >= from { to - from } else { to + RING_SQUARES - from }
}
