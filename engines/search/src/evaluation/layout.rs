//! The sizes of the network's layers, and their order in a flat list of weights.
//!
//! The trainer and the tensors of a weights file both have this order:
//!
//! 1. The input layer: a row for each input, and then a row of biases. A row has a weight for each
//!    unit of the accumulator.
//! 2. Each head: a row for each hidden unit, the hidden units' biases, their weights in the output,
//!    and the output's bias.

use std::ops::Range;

use safetensors::Dtype;

use crate::weights_file::TensorShape;
use crate::{FileLayout, Node};

/// The units of the accumulator, which is also the length of a row.
pub(crate) const ACCUMULATOR_SIZE: usize = 128;
/// The units of the hidden layer.
pub(crate) const HIDDEN_SIZE: usize = 16;
/// A hidden unit is clipped at this value. A unit of the accumulator is clipped at 1.
pub(crate) const MAX_HIDDEN_VALUE: i32 = 8;

/// The numbers in one head.
pub(crate) const HEAD_LEN: usize = HIDDEN_SIZE * ACCUMULATOR_SIZE + 2 * HIDDEN_SIZE + 1;

// These are positions in the part of a head that follows its rows. The hidden biases start at 0.
pub(crate) const OUTPUT_WEIGHTS_START: usize = HIDDEN_SIZE;
pub(crate) const OUTPUT_BIAS_INDEX: usize = 2 * HIDDEN_SIZE;

/// How many inputs a game's network has.
pub(crate) const fn input_count<N: Node>() -> usize {
    8 * size_of::<N::Inputs>()
}

/// The numbers in the input layer.
pub(crate) const fn input_layer_len<N: Node>() -> usize {
    (input_count::<N>() + 1) * ACCUMULATOR_SIZE
}

/// The numbers in the whole network.
pub(crate) const fn total_len<N: Node>() -> usize {
    input_layer_len::<N>() + N::HEADS * HEAD_LEN
}

/// Where the head lies that is used when `side` is to move.
pub(crate) fn head_range<N: Node>(side: usize) -> Range<usize> {
    let start = input_layer_len::<N>() + (side % N::HEADS) * HEAD_LEN;
    start..start + HEAD_LEN
}

/// The tensors of a weights file.
pub(crate) fn file_layout<N: Node>() -> FileLayout {
    let input_matrix = [input_count::<N>(), ACCUMULATOR_SIZE];
    let mut tensors = Vec::from(TensorShape::layer("input", input_matrix, ACCUMULATOR_SIZE));
    for head in 0..N::HEADS {
        let hidden_matrix = [HIDDEN_SIZE, ACCUMULATOR_SIZE];
        tensors.extend(TensorShape::layer(&format!("hidden{head}"), hidden_matrix, HIDDEN_SIZE));
        tensors.extend(TensorShape::layer(&format!("output{head}"), [1, HIDDEN_SIZE], 1));
    }
    FileLayout { game: N::GAME, number_type: Dtype::I16, tensors }
}
