//! The sixteen pawns as arrays, with a *lane* for each, so that the compiler can use vectors.

use crate::progress::{EXIT, START};
use crate::seats::Seats;

pub(crate) const PAWNS: usize = 16;
const PAWNS_PER_SEAT: usize = 4;
const RING_SQUARES: u16 = 68;
const SQUARES_BETWEEN_SEATS: u16 = 17;
/// The safeties lie this far after each multiple of [`SQUARES_BETWEEN_SEATS`].
const SAFETIES: [u16; 3] = [0, 5, 12];

/// A value for each pawn, seat by seat.
pub(crate) type Lanes<T> = [T; PAWNS];

/// What is known of each pawn by itself.
pub(crate) struct PawnLanes {
    pub seat: Lanes<u16>,
    pub progress: Lanes<u16>,
    /// Its square, numbered as if seat 0 were green. This means nothing unless it is on the ring.
    pub square: Lanes<u16>,
    pub is_on_ring: Lanes<Mask>,
    pub is_on_safety: Lanes<Mask>,
    /// Whether it shares its place with exactly one other.
    pub is_paired: Lanes<Mask>,
    /// A bit for each pawn that is in a blockade on the ring.
    pub blockers: u64,
}

/// All ones for true, or zero for false. With a `bool` in each lane, the compiler would use branches.
pub(crate) type Mask = u16;

#[inline(always)]
pub(crate) fn mask(condition: bool) -> Mask {
    u16::from(condition).wrapping_neg()
}

#[inline(always)]
pub(crate) fn select(condition: Mask, if_true: u16, if_false: u16) -> u16 {
    (if_true & condition) | (if_false & !condition)
}

/// A bit for each of up to 64 `flags`, which are 0 or 1, and come in multiples of eight.
#[inline(always)]
pub(crate) fn bits_of(flags: &[u8]) -> u64 {
    // Multiplying by this gathers the lowest bits of eight bytes in the highest byte.
    const GATHER: u64 = 0x0102_0408_1020_4080;
    let mut bits = 0;
    for (index, &eight) in flags.as_chunks().0.iter().enumerate() {
        bits |= (u64::from_le_bytes(eight).wrapping_mul(GATHER) >> 56) << (8 * index);
    }
    bits
}

/// The index of each bit that is set.
#[inline(always)]
pub(crate) fn set_bits(mut bits: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = bits.trailing_zeros() as usize;
        // This clears the lowest bit that is set, if there is one.
        bits &= bits.checked_sub(1)?;
        Some(lowest)
    })
}

/// Computes `value` for each lane.
#[inline(always)]
pub(crate) fn lanes<T: Copy>(value: impl Fn(usize) -> T) -> Lanes<T> {
    let mut values = [value(0); PAWNS];
    for (lane, slot) in values.iter_mut().enumerate() {
        *slot = value(lane);
    }
    values
}

impl PawnLanes {
    #[inline(always)]
    pub fn of(seats: &Seats) -> Self {
        let seat = lanes(|pawn| (pawn / PAWNS_PER_SEAT) as u16);
        let progress = lanes(|pawn| u16::from(seats.pawns.as_flattened()[pawn]));
        let square = lanes(|pawn| square_of(seat[pawn], progress[pawn]));
        let is_on_ring = lanes(|pawn| {
            mask(progress[pawn] != u16::from(START)) & mask(progress[pawn] <= u16::from(EXIT))
        });
        let is_on_safety = lanes(|pawn| {
            let along_arm = progress[pawn] % SQUARES_BETWEEN_SEATS;
            SAFETIES.into_iter().fold(0, |found, safety| found | mask(along_arm == safety))
        });

        // These are the lanes of the other three pawns of the same seat.
        let is_with =
            |other: usize| lanes(|pawn| u16::from(progress[pawn] == progress[pawn ^ other]));
        let [first, second, third] = [is_with(1), is_with(2), is_with(3)];
        let is_paired = lanes(|pawn| mask(first[pawn] + second[pawn] + third[pawn] == 1));
        let blockers = bits_of(&lanes(|pawn| (is_on_ring[pawn] & is_paired[pawn] & 1) as u8));
        Self { seat, progress, square, is_on_ring, is_on_safety, is_paired, blockers }
    }
}

#[inline(always)]
pub(crate) fn square_of(seat: u16, progress: u16) -> u16 {
    within_one_lap(progress + SQUARES_BETWEEN_SEATS * seat)
}

/// How many steps lead along the ring from one square to another.
#[inline(always)]
pub(crate) fn distance(from: u16, to: u16) -> u16 {
    within_one_lap(to + RING_SQUARES - from)
}

/// This is faster than a remainder, and the same for less than two laps.
#[inline(always)]
fn within_one_lap(squares: u16) -> u16 {
    squares.min(squares.wrapping_sub(RING_SQUARES))
}
