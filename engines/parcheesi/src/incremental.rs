//! Runs the network on one position after another, by the inputs that differ.

use turnwire_search::{Accumulator, InputCount, Instructions, Network};

use crate::feature::Feature;
use crate::features::{Features, NO_FEATURES, ROWS, extract_features};
use crate::pawn_lanes::{PAWNS, bits_of};
use crate::seats::{SEATS, Seats};

/// How many places a feature can be in.
const PLACES: usize = ROWS * PAWNS;
/// Each place may lose one feature and gain another. A remainder by a power of two is cheap.
const MAX_CHANGES: usize = (2 * PLACES).next_power_of_two();
/// The places are gone through this many at a time, with a bit of one word for each.
const GROUP_SIZE: usize = u64::BITS as usize;
/// A group's changed places are listed this many at a time. One batch is nearly always enough, so the
/// processor can predict where the loop ends.
const BATCH_SIZE: usize = 8;

/// The network, with the features of the last position that it was given.
pub(crate) struct IncrementalNetwork<'a> {
    accumulator: Accumulator<'a>,
    instructions: Instructions,
    features: Box<Features>,
}

/// Scratch space for [`IncrementalNetwork::evaluate`].
pub(crate) struct Buffers {
    features: Box<Features>,
    changes: [InputCount; MAX_CHANGES],
}

impl Default for Buffers {
    fn default() -> Self {
        Self { features: Box::new(NO_FEATURES), changes: [InputCount::default(); _] }
    }
}

impl<'a> IncrementalNetwork<'a> {
    pub fn new(network: &'a Network, instructions: Instructions) -> Self {
        let accumulator = Accumulator::new(network, instructions);
        Self { accumulator, instructions, features: Box::new(NO_FEATURES) }
    }

    /// Each seat's log-odds of winning.
    pub fn evaluate(&mut self, seats: &Seats, buffers: &mut Buffers) -> [f32; SEATS] {
        let change_count = self.instructions.run_up_to_avx2(
            #[inline(always)]
            || {
                extract_features(seats, &mut buffers.features);
                list_changes(&self.features, &buffers.features, &mut buffers.changes)
            },
        );
        std::mem::swap(&mut self.features, &mut buffers.features);
        self.accumulator.evaluate(&buffers.changes[..change_count], 0)
    }
}

/// Writes what turns the `old` features into the `new`, and returns the number of changes.
#[inline(always)]
fn list_changes(old: &Features, new: &Features, changes: &mut [InputCount; MAX_CHANGES]) -> usize {
    let old = old.as_flattened();
    let new = new.as_flattened();
    let mut places = [0; PLACES];
    let place_count = list_changed_places(old, new, &mut places);

    let mut count = 0;
    for &place in &places[..place_count] {
        let old = old[usize::from(place)].unpack();
        let new = new[usize::from(place)].unpack();
        let kept_count = if old.input == new.input { old.count } else { 0 };
        for change in [
            InputCount { count: kept_count - old.count, ..old },
            InputCount { count: new.count - kept_count, ..new },
        ] {
            // A change by zero is overwritten by the next, which needs no branch.
            changes[count % MAX_CHANGES] = change;
            count += usize::from(change.count != 0);
        }
    }
    count
}

/// Writes each place in which the `old` and the `new` features differ, and returns their number.
#[inline(always)]
fn list_changed_places(old: &[Feature], new: &[Feature], places: &mut [u16; PLACES]) -> usize {
    const { assert!(PLACES.is_multiple_of(GROUP_SIZE)) };
    let mut has_changed = [0; PLACES];
    for (flag, (old, new)) in has_changed.iter_mut().zip(old.iter().zip(new)) {
        *flag = u8::from(old != new);
    }

    let mut count = 0;
    for (group, flags) in has_changed.chunks(GROUP_SIZE).enumerate() {
        let mut bits = bits_of(flags);
        let (batches, _) = places[count..].as_chunks_mut::<BATCH_SIZE>();
        count += bits.count_ones() as usize;
        // Numbers past the last bit mean nothing. They are overwritten, or lie beyond `count`.
        for batch in batches {
            for place in batch {
                *place = (GROUP_SIZE * group) as u16 + bits.trailing_zeros() as u16;
                bits &= bits.wrapping_sub(1);
            }
            if bits == 0 {
                break;
            }
        }
    }
    count
}
