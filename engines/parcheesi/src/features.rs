//! The network's inputs: where the pawns are, and what follows from that but is hard to learn.

use arrayvec::ArrayVec;
use turnwire_parcheesi::Place;
use turnwire_search::InputCount;

use crate::odds::{BONUS_RANGE, DICE_RANGE, ENTERING_ROLLS, hitting_rolls};
use crate::progress::{ENTRY, EXIT, HOME, START};
use crate::seats::{SEATS, Seats};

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
/// The threat of a bop, by kind of threat, victim's seat, attacker's seat and victim's bucket.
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
pub(crate) const MAX_FEATURES: usize = 320;

/// The inputs of one position that are not zero. An input may be listed more than once.
pub(crate) type Features = ArrayVec<InputCount, MAX_FEATURES>;

#[derive(Clone, Copy)]
enum Threat {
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

/// A pawn that is on the ring.
#[derive(Clone, Copy, Default)]
struct RingPawn {
    seat: u8,
    progress: u8,
}

impl RingPawn {
    /// Its square, numbered as if seat 0 were green.
    fn square(self) -> u8 {
        (self.progress + SQUARES_BETWEEN_SEATS * self.seat) % RING_SQUARES
    }
}

/// The pawns on the ring. A `u128` here is a set of squares. It goes on into a second lap, so that
/// the squares ahead of any pawn are neighbouring bits.
struct Ring {
    pawns: ArrayVec<RingPawn, 16>,
    /// By square, a pawn that is on it. This means nothing for an empty square.
    occupants: [RingPawn; RING_SQUARES as usize],
    /// By seat, the squares of its pawns that stand alone.
    lone_pawns: [u128; SEATS],
    blockades: u128,
}

impl Ring {
    fn add(&mut self, pawn: RingPawn, is_in_blockade: bool) {
        let square = pawn.square();
        let both_laps = (1 | 1 << RING_SQUARES) << square;
        if is_in_blockade {
            self.blockades |= both_laps;
        } else {
            self.lone_pawns[usize::from(pawn.seat)] |= both_laps;
        }
        self.occupants[usize::from(square)] = pawn;
        self.pawns.push(pawn);
    }

    fn occupant(&self, square: u8) -> RingPawn {
        self.occupants[usize::from(square % RING_SQUARES)]
    }

    /// The distances of the lone opponents that are at most `reach` squares ahead of `pawn`.
    fn victims(&self, pawn: RingPawn, reach: u8) -> impl Iterator<Item = u8> {
        let [first, second, third, fourth] = self.lone_pawns;
        let opponents =
            (first | second | third | fourth) & !self.lone_pawns[usize::from(pawn.seat)];
        let mut distances = (opponents >> pawn.square()) as u32 & ((2 << reach) - 1);
        std::iter::from_fn(move || {
            let nearest = distances.trailing_zeros() as u8;
            // This clears the lowest bit that is set, if there is one.
            distances &= distances.checked_sub(1)?;
            Some(nearest)
        })
    }
}

/// Replaces `features` with those of `seats`.
pub(crate) fn extract_features(seats: &Seats, features: &mut Features) {
    features.clear();
    let mut ring = Ring {
        pawns: ArrayVec::new(),
        occupants: [RingPawn::default(); _],
        lone_pawns: [0; SEATS],
        blockades: 0,
    };
    for (seat, pawns) in seats.pawns.into_iter().enumerate() {
        add_pawns(features, &mut ring, seat, pawns);
        add_totals(features, seat, pawns);
    }

    if seats.earlier_doubles > 0 {
        add_penalty_risk(features, seats);
    }
    for &pawn in &ring.pawns {
        add_what_lies_ahead(features, pawn, &ring);
    }
    for seat in 0..SEATS {
        if seats.absent[seat] {
            add(features, ABSENT_INPUTS + seat, 1);
        } else if seats.pawns[seat].contains(&START) {
            add_what_lies_at_entry(features, seat, &ring);
        }
    }
}

/// Adds each of a seat's pawns that is in play, and puts it on the `ring` if it is there.
fn add_pawns(features: &mut Features, ring: &mut Ring, seat: usize, pawns: [u8; 4]) {
    for progress in pawns {
        if progress == START || progress == HOME {
            continue;
        }
        let is_in_blockade = count_at(pawns, progress) == 2;
        let group = if is_in_blockade { BLOCKADE_INPUTS } else { LONE_PAWN_INPUTS };
        add(features, group + seat * PROGRESS_VALUES + usize::from(progress), 1);

        if progress <= EXIT {
            ring.add(RingPawn { seat: seat as u8, progress }, is_in_blockade);
        }
    }
}

/// Adds how many of a seat's pawns are at start and at home, and their total progress.
fn add_totals(features: &mut Features, seat: usize, pawns: [u8; 4]) {
    add(features, AT_START_INPUTS + seat * PAWN_COUNTS + count_at(pawns, START), 1);
    add(features, AT_HOME_INPUTS + seat * PAWN_COUNTS + count_at(pawns, HOME), 1);

    let total: usize = pawns.into_iter().map(usize::from).sum();
    let lower_input = TOTAL_INPUTS + seat * TOTAL_INPUTS_PER_SEAT + total / TOTAL_STEP;
    let upper_share = total % TOTAL_STEP;
    add(features, lower_input, (TOTAL_STEP - upper_share) as u8);
    add(features, lower_input + 1, upper_share as u8);
}

/// Adds what a third double would cost a player that has already rolled one or two.
fn add_penalty_risk(features: &mut Features, seats: &Seats) {
    let pawns_in_play = seats.pawns[0].into_iter().filter(|&progress| progress != HOME);
    let furthest = pawns_in_play.max().unwrap_or(START);
    let row = usize::from(seats.earlier_doubles - 1);
    add(features, DOUBLES_INPUTS + row * ALL_BUCKETS + bucket(furthest), 1);
}

/// Adds the blockade that stops a pawn on the ring, and the opponents that it can reach.
fn add_what_lies_ahead(features: &mut Features, attacker: RingPawn, ring: &Ring) {
    let square = attacker.square();
    let to_exit = EXIT - attacker.progress;
    let to_blockade = 1 + ((ring.blockades >> (square + 1)) as u32).trailing_zeros() as u8;
    if to_blockade <= DICE_RANGE.min(to_exit) {
        let blockade = ring.occupant(square + to_blockade);
        add(features, blocked_input(attacker, blockade, to_blockade), 1);
    }

    let reach = BONUS_RANGE.min(to_exit).min(to_blockade - 1);
    for distance in ring.victims(attacker, reach) {
        let victim = ring.occupant(square + distance);
        let is_in_dice_range = distance <= DICE_RANGE;
        let is_on_safety = Place::Ring(victim.square()).is_safety();
        let (kind, count) = match (is_in_dice_range, is_on_safety) {
            (true, false) => (Threat::ByDice, hitting_rolls(distance)),
            (true, true) => (Threat::OnSafety, 1),
            (false, false) if distance == BOP_BONUS => (Threat::ByBonus, 3),
            (false, false) => (Threat::ByBonus, 1),
            (false, true) => continue,
        };
        add(features, threat_input(kind, victim, attacker), count);
    }
}

/// Adds the blockade that stops a seat from entering, and the opponents that it can bop by
/// entering.
fn add_what_lies_at_entry(features: &mut Features, seat: usize, ring: &Ring) {
    /// A 5 enters a pawn, and the other die moves it on: two rolls for each distance.
    const ENTERING_AND_HITTING_ROLLS: u8 = 2;

    let entering = RingPawn { seat: seat as u8, progress: ENTRY };
    let square = entering.square();
    if (ring.blockades >> square) & 1 == 1 {
        add(features, blocked_input(entering, ring.occupant(square), 0), 1);
    }
    for distance in ring.victims(entering, DICE_RANGE / 2) {
        let victim = ring.occupant(square + distance);
        let rolls = if distance == 0 { ENTERING_ROLLS } else { ENTERING_AND_HITTING_ROLLS };
        add(features, threat_input(Threat::ByDice, victim, entering), rolls);
    }
}

#[inline]
fn add(features: &mut Features, input: usize, count: u8) {
    features.push(InputCount { input: input as u16, count: count.into() });
}

fn threat_input(kind: Threat, victim: RingPawn, attacker: RingPawn) -> usize {
    let row =
        (kind as usize * SEATS + usize::from(victim.seat)) * SEATS + usize::from(attacker.seat);
    THREAT_INPUTS + row * RING_BUCKETS + bucket(victim.progress)
}

fn blocked_input(pawn: RingPawn, blockade: RingPawn, distance: u8) -> usize {
    let row = usize::from(pawn.seat) * SEATS + usize::from(blockade.seat);
    BLOCKED_INPUTS + row * BLOCKED_DISTANCES + usize::from(distance)
}

fn bucket(progress: u8) -> usize {
    usize::from(progress / BUCKET_SIZE)
}

fn count_at(pawns: [u8; 4], progress: u8) -> usize {
    pawns.iter().filter(|&&other| other == progress).count()
}
