//! Finds the inputs of a position that are not zero, which are called its *features*.
//!
//! Each possible feature has a fixed place, such as "pawn 3 threatens pawn 9". So sixteen are computed
//! at once with no branch, and two positions are quick to compare.

use crate::feature::Feature;
use crate::inputs::{
    ABSENT_INPUTS, ALL_BUCKETS, AT_HOME_INPUTS, AT_START_INPUTS, BLOCKADE_INPUTS,
    BLOCKED_DISTANCES, BLOCKED_INPUTS, BUCKET_SIZE, DOUBLES_INPUTS, LONE_PAWN_INPUTS, PAWN_COUNTS,
    PROGRESS_VALUES, RING_BUCKETS, THREAT_INPUTS, TOTAL_INPUTS, TOTAL_INPUTS_PER_SEAT, TOTAL_STEP,
    Threat,
};
use crate::odds::{BONUS_RANGE, DICE_RANGE, ENTERING_ROLLS, hitting_rolls};
use crate::pawn_lanes::{
    Lanes, Mask, PAWNS, PawnLanes, distance, lanes, mask, select, set_bits, square_of,
};
use crate::progress::{ENTRY, EXIT, HOME, START};
use crate::seats::{SEATS, Seats};

/// The extra move that a bop earns.
const BOP_BONUS: u16 = 20;
/// A 5 enters a pawn, and the other die moves it on: two rolls for each distance.
const ENTERING_AND_HITTING_ROLLS: u16 = 2;

/// Four rows of their own, one for each seat's entry, and one for each pawn's threats.
pub(crate) const ROWS: usize = 4 + SEATS + PAWNS;

/// The features of a position, each in its place. An input may be in more than one.
pub(crate) type Features = [Lanes<Feature>; ROWS];

pub(crate) const NO_FEATURES: Features = [[Feature::NONE; PAWNS]; ROWS];

/// For each pawn, the nearest blockade ahead.
struct NearestBlockades {
    distance: Lanes<u16>,
    seat: Lanes<u16>,
}

/// Replaces `features` with those of `seats`.
#[inline(always)]
pub(crate) fn extract_features(seats: &Seats, features: &mut Features) {
    let pawns = &PawnLanes::of(seats);
    let [places, totals, blocked, others, rest @ ..] = features;
    let (entry_threats, threats) = rest.split_at_mut(SEATS);

    *places = places_of(pawns);
    for (seat, totals) in totals.as_chunks_mut().0.iter_mut().enumerate() {
        *totals = totals_of(seat as u16, seats.pawns[seat]);
    }

    let blockades = nearest_blockades(pawns);
    let to_exit =
        lanes(|pawn| u16::from(EXIT).saturating_sub(pawns.progress[pawn]) & pawns.is_on_ring[pawn]);
    *blocked = lanes(|pawn| {
        let is_blocked = mask(blockades.distance[pawn] <= to_exit[pawn].min(DICE_RANGE.into()));
        blocked_by(pawns.seat[pawn], blockades.seat[pawn], blockades.distance[pawn])
            .only_if(is_blocked)
    });

    let reach =
        lanes(|pawn| to_exit[pawn].min(BONUS_RANGE.into()).min(blockades.distance[pawn] - 1));
    let victims = &Victims::of(pawns);
    for (attacker, row) in threats.iter_mut().enumerate() {
        *row = threats_of(attacker, reach[attacker], pawns, victims);
    }

    *others = [Feature::NONE; PAWNS];
    others[SEATS] = penalty_risk(seats);
    for (seat, row) in entry_threats.iter_mut().enumerate() {
        let can_enter = mask(!seats.absent[seat] & seats.pawns[seat].contains(&START));
        *row = threats_by_entering(seat as u16, can_enter, pawns, victims);
        others[seat] = if seats.absent[seat] {
            Feature::new(ABSENT_INPUTS, seat as u16, 1)
        } else {
            blockade_at_entry(seat as u16, pawns).only_if(can_enter)
        };
    }
}

/// Where each pawn is that is in play.
#[inline(always)]
fn places_of(pawns: &PawnLanes) -> Lanes<Feature> {
    lanes(|pawn| {
        let progress = pawns.progress[pawn];
        let group = select(pawns.is_paired[pawn], BLOCKADE_INPUTS as u16, LONE_PAWN_INPUTS as u16);
        let is_in_play = mask(progress != u16::from(START)) & mask(progress != u16::from(HOME));
        Feature::new(group.into(), pawns.seat[pawn] * PROGRESS_VALUES as u16 + progress, 1)
            .only_if(is_in_play)
    })
}

/// How many of a seat's pawns are at start and at home, and their total progress.
#[inline(always)]
fn totals_of(seat: u16, pawns: [u8; 4]) -> [Feature; 4] {
    let count_at =
        |progress| pawns.into_iter().map(|other| u16::from(other == progress)).sum::<u16>();
    let step = TOTAL_STEP as u16;
    let total: u16 = pawns.into_iter().map(u16::from).sum();
    let lower = seat * TOTAL_INPUTS_PER_SEAT as u16 + total / step;
    let shares = [
        Feature::new(TOTAL_INPUTS, lower, step - total % step),
        Feature::new(TOTAL_INPUTS, lower + 1, total % step),
    ];

    // The even input comes first. So when the total passes a step, one of the two keeps its place.
    let [even, odd] = if lower.is_multiple_of(2) { shares } else { [shares[1], shares[0]] };
    [
        Feature::new(AT_START_INPUTS, seat * PAWN_COUNTS as u16 + count_at(START), 1),
        Feature::new(AT_HOME_INPUTS, seat * PAWN_COUNTS as u16 + count_at(HOME), 1),
        even,
        odd,
    ]
}

/// What a third double would cost a player that has already rolled one or two.
#[inline(always)]
fn penalty_risk(seats: &Seats) -> Feature {
    let Some(row) = u16::from(seats.earlier_doubles).checked_sub(1) else { return Feature::NONE };
    let pawns_in_play = seats.pawns[0].into_iter().filter(|&progress| progress != HOME);
    let furthest = u16::from(pawns_in_play.max().unwrap_or(START));
    Feature::new(DOUBLES_INPUTS, row * ALL_BUCKETS as u16 + furthest / BUCKET_SIZE, 1)
}

#[inline(always)]
fn nearest_blockades(pawns: &PawnLanes) -> NearestBlockades {
    // With the seat in the lowest digit, the least number gives both.
    let seats = SEATS as u16;
    let mut nearest = [u16::from(BONUS_RANGE + 1) * seats; PAWNS];
    for blocker in set_bits(pawns.blockers) {
        let square = pawns.square[blocker % PAWNS];
        let seat = pawns.seat[blocker % PAWNS];
        nearest = lanes(|pawn| {
            let distance = distance(pawns.square[pawn], square);
            // A pawn's own blockade is not in its way.
            nearest[pawn].min((distance * seats + seat) | mask(distance == 0))
        });
    }
    NearestBlockades {
        distance: lanes(|pawn| nearest[pawn] / seats),
        seat: lanes(|pawn| nearest[pawn] % seats),
    }
}

#[inline(always)]
fn blockade_at_entry(seat: u16, pawns: &PawnLanes) -> Feature {
    let entry = square_of(seat, ENTRY.into());
    let blocker = set_bits(pawns.blockers).find(|&pawn| pawns.square[pawn % PAWNS] == entry);
    blocker.map_or(Feature::NONE, |pawn| blocked_by(seat, pawns.seat[pawn % PAWNS], 0))
}

#[inline(always)]
fn blocked_by(seat: u16, blockade_seat: u16, distance: u16) -> Feature {
    let row = seat * SEATS as u16 + blockade_seat;
    Feature::new(BLOCKED_INPUTS, row * BLOCKED_DISTANCES as u16 + distance, 1)
}

/// The threat of `attacker` to bop each pawn within its `reach`.
#[inline(always)]
fn threats_of(attacker: usize, reach: u16, pawns: &PawnLanes, victims: &Victims) -> Lanes<Feature> {
    let square = pawns.square[attacker];
    let seat = pawns.seat[attacker];
    lanes(|victim| {
        let distance = distance(square, pawns.square[victim]);
        let is_on_safety = pawns.is_on_safety[victim];
        let by_dice = mask(distance <= DICE_RANGE.into());

        let dice_kind =
            select(is_on_safety, first_input(Threat::OnSafety), first_input(Threat::ByDice));
        let dice_count = select(is_on_safety, 1, hitting_rolls(distance));
        let bonus_count = select(mask(distance == BOP_BONUS), 3, 1);
        let kind = select(by_dice, dice_kind, first_input(Threat::ByBonus));
        let count = select(by_dice, dice_count, bonus_count);

        let can_reach = mask(distance.wrapping_sub(1) < reach) & (by_dice | !is_on_safety);
        victims.threat(victim, kind, count, seat).only_if(can_reach)
    })
}

/// A seat's threat to bop each pawn by entering, if it `can_enter`.
#[inline(always)]
fn threats_by_entering(
    seat: u16,
    can_enter: Mask,
    pawns: &PawnLanes,
    victims: &Victims,
) -> Lanes<Feature> {
    let entry = square_of(seat, ENTRY.into());
    lanes(|victim| {
        let distance = distance(entry, pawns.square[victim]);
        let rolls = select(mask(distance == 0), ENTERING_ROLLS.into(), ENTERING_AND_HITTING_ROLLS);
        let can_reach = can_enter & mask(distance <= u16::from(DICE_RANGE / 2));
        victims.threat(victim, first_input(Threat::ByDice), rolls, seat).only_if(can_reach)
    })
}

/// Where the inputs of a `kind` of threat begin, among those of all threats.
const fn first_input(kind: Threat) -> u16 {
    (kind as usize * SEATS * SEATS * RING_BUCKETS) as u16
}

/// Each pawn as the victim of a threat.
struct Victims {
    seat: Lanes<u16>,
    /// What its seat and its progress add to the input.
    offset: Lanes<u16>,
    is_alone_on_ring: Lanes<Mask>,
}

impl Victims {
    #[inline(always)]
    fn of(pawns: &PawnLanes) -> Self {
        let inputs_per_seat = (SEATS * RING_BUCKETS) as u16;
        Self {
            seat: pawns.seat,
            offset: lanes(|pawn| {
                pawns.seat[pawn] * inputs_per_seat + pawns.progress[pawn] / BUCKET_SIZE
            }),
            is_alone_on_ring: lanes(|pawn| pawns.is_on_ring[pawn] & !pawns.is_paired[pawn]),
        }
    }

    /// A threat of `seat` to `victim`. There is none unless that is an opponent, alone on the ring.
    #[inline(always)]
    fn threat(&self, victim: usize, first_input: u16, count: u16, seat: u16) -> Feature {
        let offset = first_input + self.offset[victim] + seat * RING_BUCKETS as u16;
        let can_be_bopped = self.is_alone_on_ring[victim] & mask(self.seat[victim] != seat);
        Feature::new(THREAT_INPUTS, offset, count).only_if(can_be_bopped)
    }
}
