//! The network's weights as fixed-point integers.

use std::marker::PhantomData;

use super::layout::{
    ACCUMULATOR_SIZE, HEAD_LEN, HIDDEN_SIZE, OUTPUT_BIAS_INDEX, OUTPUT_WEIGHTS_START,
    input_layer_len, total_len,
};
use crate::Node;
use crate::score::SCORE_SCALE;

/// The integer that stands for 1.0 in every unit's value, and in the input and output weights. It
/// equals the scale of scores, so the network's output is a score.
pub(super) const ONE: i32 = SCORE_SCALE;
/// The integer that stands for 1.0 in the hidden layer's weights and biases.
pub(super) const HIDDEN_WEIGHT_ONE: i32 = 1024;
/// The weights of a head lie between this and its negative, so that no sum overflows.
const MAX_WEIGHT: i16 = 1 << 13;

/// A number for each unit of the accumulator, aligned for vector instructions.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(align(64))]
pub(crate) struct Row(pub [i16; ACCUMULATOR_SIZE]);

impl Row {
    /// The row in pieces that each fill a 256-bit vector.
    #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
    #[inline(always)]
    pub fn vectors(&self) -> &[[i16; 16]] {
        self.0.as_chunks().0
    }
}

/// The hidden layer and the output.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Head {
    pub hidden_weights: [Row; HIDDEN_SIZE],
    pub hidden_biases: [i32; HIDDEN_SIZE],
    pub output_weights: [i32; HIDDEN_SIZE],
    pub output_bias: i32,
}

impl Head {
    fn new(numbers: &[i16]) -> Self {
        let (rows, rest) = numbers.as_chunks();
        // A bias is added to products of a weight and a value, so it takes a value's scale too.
        Self {
            hidden_weights: std::array::from_fn(|unit| Row(rows[unit])),
            hidden_biases: std::array::from_fn(|unit| ONE * i32::from(rest[unit])),
            output_weights: std::array::from_fn(|unit| rest[OUTPUT_WEIGHTS_START + unit].into()),
            output_bias: ONE * i32::from(rest[OUTPUT_BIAS_INDEX]),
        }
    }
}

/// A trained evaluation network for one game.
#[derive(Clone, Debug)]
pub struct Weights<N> {
    /// What each input adds to the accumulator when it is on.
    pub(super) input_rows: Vec<Row>,
    /// The accumulator when every input is off.
    pub(super) input_biases: Row,
    pub(super) heads: Vec<Head>,
    game: PhantomData<N>,
}

impl<N: Node> Weights<N> {
    /// Reads a flat list of little-endian 16-bit integers. Returns `None` if its length does
    /// not fit this game's network, or a weight is out of range.
    pub fn from_bytes(bytes: &[u8]) -> Option<Self> {
        if bytes.len() != size_of::<i16>() * total_len::<N>() {
            return None;
        }
        let (byte_pairs, _) = bytes.as_chunks();
        let numbers: Vec<i16> = byte_pairs.iter().copied().map(i16::from_le_bytes).collect();
        let (input_layer, heads) = numbers.split_at(input_layer_len::<N>());
        if !heads.iter().all(|weight| (-MAX_WEIGHT..=MAX_WEIGHT).contains(weight)) {
            return None;
        }

        let (rows, _) = input_layer.as_chunks();
        let (&input_biases, input_rows) = rows.split_last()?;
        Some(Self {
            input_rows: input_rows.iter().copied().map(Row).collect(),
            input_biases: Row(input_biases),
            heads: heads.chunks(HEAD_LEN).map(Head::new).collect(),
            game: PhantomData,
        })
    }

    /// Rounds the trainer's floating-point weights, into the list that [`Self::from_bytes`] reads.
    pub(crate) fn quantize(weights: &[f32]) -> Vec<u8> {
        let mut bytes = Vec::new();
        for (index, weight) in weights.iter().enumerate() {
            let one = if is_in_hidden_layer::<N>(index) { HIDDEN_WEIGHT_ONE } else { ONE };
            let rounded = (weight * one as f32).round() as i16;
            bytes.extend(rounded.clamp(-MAX_WEIGHT, MAX_WEIGHT).to_le_bytes());
        }
        bytes
    }
}

/// Whether the number at `index` of the flat list is a weight or a bias of a hidden layer.
fn is_in_hidden_layer<N: Node>(index: usize) -> bool {
    let Some(index_in_heads) = index.checked_sub(input_layer_len::<N>()) else { return false };
    index_in_heads % HEAD_LEN < HIDDEN_SIZE * ACCUMULATOR_SIZE + HIDDEN_SIZE
}
