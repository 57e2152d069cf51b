//! Runs the network on one position after another, by the inputs that differ.

use arrayvec::ArrayVec;
use turnwire_search::{Accumulator, InputCount, Instructions, Network};

use crate::features::{Features, INPUT_COUNT, MAX_FEATURES, extract_features};
use crate::seats::{SEATS, Seats};

/// The network, with the inputs of the last position that it was given.
pub(crate) struct IncrementalNetwork<'a> {
    accumulator: Accumulator<'a>,
    features: Features,
}

/// Scratch space for [`IncrementalNetwork::evaluate`].
pub(crate) struct Buffers {
    features: Features,
    /// By input, the change in its count. All are zero between evaluations.
    differences: [i16; INPUT_COUNT],
    changes: [InputCount; 2 * MAX_FEATURES],
}

impl Default for Buffers {
    fn default() -> Self {
        Self { features: ArrayVec::new(), differences: [0; _], changes: [InputCount::default(); _] }
    }
}

impl<'a> IncrementalNetwork<'a> {
    pub fn new(network: &'a Network, instructions: Instructions) -> Self {
        Self { accumulator: Accumulator::new(network, instructions), features: Features::new() }
    }

    /// Each seat's log-odds of winning.
    pub fn evaluate(&mut self, seats: &Seats, buffers: &mut Buffers) -> [f32; SEATS] {
        let Buffers { features, differences, changes } = buffers;
        extract_features(seats, features);
        for feature in &self.features {
            differences[usize::from(feature.input)] -= feature.count;
        }
        for feature in features.iter() {
            differences[usize::from(feature.input)] += feature.count;
        }

        let mut change_count = 0;
        for list in [&self.features, features] {
            for &InputCount { input, .. } in list {
                let count = std::mem::take(&mut differences[usize::from(input)]);
                // An input with no change is overwritten by the next, which needs no branch.
                changes[change_count] = InputCount { input, count };
                change_count += usize::from(count != 0);
            }
        }

        self.features.clone_from(features);
        self.accumulator.evaluate(&changes[..change_count], 0)
    }
}
