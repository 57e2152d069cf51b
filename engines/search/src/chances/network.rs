//! A small value network: sparse inputs, two hidden layers, and a chance of winning for each seat.
//!
//! Every sum is taken lane by lane in a fixed order, with no fused multiply-add. So the compiler
//! can vectorise it at any width, and every width gives the same bits.

use pulp::{Simd, WithSimd};

use crate::Instructions;
use crate::adam::add_scaled;

pub(crate) const WIDE: usize = 128;
pub(crate) const NARROW: usize = 32;
pub(crate) const SEATS: usize = 4;

/// An input that is not zero: its index and its value.
pub type Feature = (u16, f32);

/// Each seat's chance of winning.
pub type Chances = [f32; SEATS];

/// The weights, as one row for each input of each layer. The last row of a layer is its bias.
#[derive(Clone, Debug, PartialEq)]
pub struct Network {
    pub(crate) weights: Vec<f32>,
}

/// The weights of the second and third layers.
pub(crate) const UPPER: usize = (WIDE + 1) * NARROW + (NARROW + 1) * SEATS;

pub(crate) struct Layers<'a> {
    pub first: &'a [[f32; WIDE]],
    pub second: &'a [[f32; NARROW]],
    pub third: &'a [[f32; SEATS]],
}

pub(crate) struct Activations {
    pub wide: [f32; WIDE],
    pub narrow: [f32; NARROW],
    pub chances: Chances,
}

impl Network {
    /// A network whose weights are all zero.
    pub(crate) fn zero(inputs: usize) -> Self {
        Self { weights: vec![0.0; (inputs + 1) * WIDE + UPPER] }
    }

    /// Reads what [`Self::to_bytes`] wrote, if it has this many `inputs`.
    pub fn from_bytes(bytes: &[u8], inputs: usize) -> Option<Self> {
        let weights: Vec<f32> =
            bytes.as_chunks().0.iter().copied().map(f32::from_le_bytes).collect();
        let is_whole = bytes.len() == 4 * ((inputs + 1) * WIDE + UPPER)
            && weights.iter().all(|weight| weight.is_finite());
        is_whole.then_some(Self { weights })
    }

    /// The weights as little-endian 32-bit floats.
    pub fn to_bytes(&self) -> Vec<u8> {
        self.weights.iter().flat_map(|weight| weight.to_le_bytes()).collect()
    }

    /// Each seat's chance of winning in the position that has these `features`.
    pub fn evaluate(&self, features: &[Feature], instructions: Instructions) -> Chances {
        struct Evaluate<'a>(&'a Network, &'a [Feature]);
        impl WithSimd for Evaluate<'_> {
            type Output = Chances;

            #[inline(always)]
            fn with_simd<S: Simd>(self, _: S) -> Chances {
                self.0.forward(self.1).chances
            }
        }
        instructions.run(Evaluate(self, features))
    }

    #[inline(always)]
    pub(crate) fn layers(&self) -> Layers<'_> {
        let (first, upper) = self.weights.split_at(self.weights.len() - UPPER);
        let (second, third) = upper.split_at((WIDE + 1) * NARROW);
        Layers {
            first: first.as_chunks().0,
            second: second.as_chunks().0,
            third: third.as_chunks().0,
        }
    }

    #[inline(always)]
    pub(crate) fn forward(&self, features: &[Feature]) -> Activations {
        let Layers { first, second, third } = self.layers();
        let mut wide = first[first.len() - 1];
        // Half a row at a time stays in the registers.
        for (half, sums) in wide.as_chunks_mut::<{ WIDE / 2 }>().0.iter_mut().enumerate() {
            let mut running = *sums;
            for &(input, value) in features {
                add_scaled(&mut running, &first[usize::from(input)].as_chunks().0[half], value);
            }
            *sums = running;
        }
        rectify(&mut wide);
        let mut narrow = dense(&wide, second);
        rectify(&mut narrow);
        let logits = dense(&narrow, third);
        let highest = logits.into_iter().fold(f32::MIN, f32::max);
        let odds = logits.map(|logit| (logit - highest).exp());
        let total: f32 = odds.iter().sum();
        Activations { wide, narrow, chances: odds.map(|odds| odds / total) }
    }
}

#[inline(always)]
fn rectify(sums: &mut [f32]) {
    for sum in sums {
        *sum = if *sum > 0.0 { *sum } else { 0.0 };
    }
}

#[inline(always)]
fn dense<const IN: usize, const OUT: usize>(inputs: &[f32; IN], rows: &[[f32; OUT]]) -> [f32; OUT] {
    let mut sums = rows[IN];
    for (&input, row) in inputs.iter().zip(rows) {
        add_scaled(&mut sums, row, input);
    }
    sums
}
