//! Runs the network on one position after another, by the inputs that differ.

use turnwire_search::{Accumulator, InputCount, Instructions, Network};

use crate::features::{Features, NO_FEATURES, ROWS, extract_features};
use crate::pawn_lanes::{PAWNS, bits_of, set_bits};
use crate::seats::{SEATS, Seats};

/// Each place may lose one feature and gain another. A remainder by a power of two is cheap.
const MAX_CHANGES: usize = (2 * ROWS * PAWNS).next_power_of_two();
/// The places are gone through this many at a time, with a bit of one word for each.
const GROUP_SIZE: usize = u64::BITS as usize;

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
    let mut has_changed = [0; ROWS * PAWNS];
    for (flag, (old, new)) in has_changed.iter_mut().zip(old.iter().zip(new)) {
        *flag = u8::from(old != new);
    }

    let mut count = 0;
    for (group, flags) in has_changed.chunks(GROUP_SIZE).enumerate() {
        for bit in set_bits(bits_of(flags)) {
            let old = old[GROUP_SIZE * group + bit].unpack();
            let new = new[GROUP_SIZE * group + bit].unpack();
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
    }
    count
}
