//! A small value network: sparse inputs, two hidden layers, and a chance of winning for each seat.
//!
//! Every sum is taken lane by lane in a fixed order, with no fused multiply-add. So the compiler
//! can vectorise it at any width, and every width gives the same bits.
//!
//! The functions that do the arithmetic are `#[inline(always)]`, so that they are compiled with the
//! vector instructions that their caller has chosen.

use pulp::{Simd, WithSimd};
use safetensors::Dtype;

use crate::adam::add_scaled;
use crate::weights_file::TensorShape;
use crate::{FileLayout, Instructions};

/// How many neurons the first hidden layer has.
const FIRST_WIDTH: usize = 128;
/// How many neurons the second hidden layer has.
const SECOND_WIDTH: usize = 32;
pub(super) const SEATS: usize = 4;

const SECOND_LAYER_WEIGHTS: usize = (FIRST_WIDTH + 1) * SECOND_WIDTH;
const OUTPUT_LAYER_WEIGHTS: usize = (SECOND_WIDTH + 1) * SEATS;

/// An input that is not zero.
#[derive(Clone, Copy, Debug)]
pub struct Feature {
    /// Which input it is.
    pub index: u16,
    /// The input's value.
    pub value: f32,
}

/// Each seat's chance of winning.
pub type Chances = [f32; SEATS];

/// The weights of a network.
#[derive(Clone, Debug, PartialEq)]
pub struct Network {
    /// The three layers, one after another. See [`Layers`].
    pub(super) weights: Vec<f32>,
}

/// The weights by layer. A layer has one row for each of its inputs, and then one for its biases.
pub(super) struct Layers<'a> {
    pub first: &'a [[f32; FIRST_WIDTH]],
    pub second: &'a [[f32; SECOND_WIDTH]],
    pub output: &'a [[f32; SEATS]],
}

/// Like [`Layers`], for changing the weights.
pub(super) struct LayersMut<'a> {
    pub first: &'a mut [[f32; FIRST_WIDTH]],
    pub second: &'a mut [[f32; SECOND_WIDTH]],
    pub output: &'a mut [[f32; SEATS]],
}

/// What each layer gives for one position.
pub(super) struct Activations {
    pub first: [f32; FIRST_WIDTH],
    pub second: [f32; SECOND_WIDTH],
    pub chances: Chances,
}

impl Network {
    /// A network whose weights are all zero.
    pub(super) fn zero(inputs: usize) -> Self {
        Self { weights: vec![0.0; weight_count(inputs)] }
    }

    /// The tensors in the weights file of a network for `game` that has this many `inputs`.
    pub fn file_layout(game: &'static str, inputs: usize) -> FileLayout {
        let layers = [
            TensorShape::layer("first", [inputs, FIRST_WIDTH], FIRST_WIDTH),
            TensorShape::layer("second", [FIRST_WIDTH, SECOND_WIDTH], SECOND_WIDTH),
            TensorShape::layer("output", [SECOND_WIDTH, SEATS], SEATS),
        ];
        FileLayout {
            game,
            number_type: Dtype::F32,
            tensors: layers.into_iter().flatten().collect(),
        }
    }

    /// Reads what [`Self::to_bytes`] wrote. Returns `None` unless the network has this many
    /// `inputs`, and every weight is finite.
    pub fn from_bytes(bytes: &[u8], inputs: usize) -> Option<Self> {
        if bytes.len() != size_of::<f32>() * weight_count(inputs) {
            return None;
        }
        let (floats, _) = bytes.as_chunks();
        let weights: Vec<f32> = floats.iter().copied().map(f32::from_le_bytes).collect();
        weights.iter().all(|weight| weight.is_finite()).then_some(Self { weights })
    }

    /// The weights as little-endian 32-bit floats.
    pub fn to_bytes(&self) -> Vec<u8> {
        self.weights.iter().flat_map(|weight| weight.to_le_bytes()).collect()
    }

    /// Each seat's chance of winning in the position that has these `features`.
    pub fn evaluate(&self, features: &[Feature], instructions: Instructions) -> Chances {
        instructions.run(ForwardPass { network: self, features })
    }

    #[inline(always)]
    pub(super) fn layers(&self) -> Layers<'_> {
        let (first, rest) = self.weights.split_at(self.first_layer_weights());
        let (second, output) = rest.split_at(SECOND_LAYER_WEIGHTS);
        Layers {
            first: first.as_chunks().0,
            second: second.as_chunks().0,
            output: output.as_chunks().0,
        }
    }

    #[inline(always)]
    pub(super) fn layers_mut(&mut self) -> LayersMut<'_> {
        let first_layer_weights = self.first_layer_weights();
        let (first, rest) = self.weights.split_at_mut(first_layer_weights);
        let (second, output) = rest.split_at_mut(SECOND_LAYER_WEIGHTS);
        LayersMut {
            first: first.as_chunks_mut().0,
            second: second.as_chunks_mut().0,
            output: output.as_chunks_mut().0,
        }
    }

    #[inline(always)]
    fn first_layer_weights(&self) -> usize {
        self.weights.len() - (SECOND_LAYER_WEIGHTS + OUTPUT_LAYER_WEIGHTS)
    }

    #[inline(always)]
    pub(super) fn forward(&self, features: &[Feature]) -> Activations {
        let layers = self.layers();

        let mut first = sparse_layer(features, layers.first);
        relu(&mut first);

        let mut second = dense_layer(&first, layers.second);
        relu(&mut second);

        let logits = dense_layer(&second, layers.output);
        Activations { first, second, chances: softmax(logits) }
    }
}

/// The arguments of [`Network::forward`], in the form that [`Instructions::run`] takes.
struct ForwardPass<'a> {
    network: &'a Network,
    features: &'a [Feature],
}

impl WithSimd for ForwardPass<'_> {
    type Output = Chances;

    #[inline(always)]
    fn with_simd<S: Simd>(self, _: S) -> Chances {
        self.network.forward(self.features).chances
    }
}

fn weight_count(inputs: usize) -> usize {
    (inputs + 1) * FIRST_WIDTH + SECOND_LAYER_WEIGHTS + OUTPUT_LAYER_WEIGHTS
}

/// The weighted sums of the first layer, most of whose inputs are zero.
#[inline(always)]
fn sparse_layer(features: &[Feature], rows: &[[f32; FIRST_WIDTH]]) -> [f32; FIRST_WIDTH] {
    let mut sums = rows[rows.len() - 1];

    // Half of the sums fit in the vector registers, so each half is finished before the next.
    let (halves, _) = sums.as_chunks_mut::<{ FIRST_WIDTH / 2 }>();
    for (half, half_sums) in halves.iter_mut().enumerate() {
        let mut running = *half_sums;
        for &Feature { index, value } in features {
            let (row_halves, _) = rows[usize::from(index)].as_chunks();
            add_scaled(&mut running, &row_halves[half], value);
        }
        *half_sums = running;
    }
    sums
}

/// The weighted sums of a later layer.
#[inline(always)]
fn dense_layer<const IN: usize, const OUT: usize>(
    inputs: &[f32; IN],
    rows: &[[f32; OUT]],
) -> [f32; OUT] {
    let mut sums = rows[IN];
    for (&input, row) in inputs.iter().zip(rows) {
        add_scaled(&mut sums, row, input);
    }
    sums
}

#[inline(always)]
fn relu(sums: &mut [f32]) {
    for sum in sums {
        *sum = if *sum > 0.0 { *sum } else { 0.0 };
    }
}

#[inline(always)]
fn softmax(logits: [f32; SEATS]) -> Chances {
    // Subtracting the highest logit keeps `exp` from overflowing.
    let highest = logits.into_iter().fold(f32::MIN, f32::max);
    let odds = logits.map(|logit| (logit - highest).exp());
    let total: f32 = odds.iter().sum();
    odds.map(|odds| odds / total)
}
