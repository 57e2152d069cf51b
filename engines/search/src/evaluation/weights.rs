use std::marker::PhantomData;

use crate::score::UNIT;
use crate::{Node, Score};

pub(crate) const WIDE: usize = 128;
pub(crate) const NARROW: usize = 16;
/// A narrow unit is clipped here, and a wide one at 1.
pub(crate) const NARROW_CEILING: Score = 8;
/// What stands for a weight of 1 in the second layer. In the others it is [`UNIT`].
pub(crate) const SECOND_ONE: Score = 1024;
/// No weight of a head goes further than this, so no sum overflows.
const HEAVIEST: i16 = 1 << 13;

/// The numbers of one head.
const HEAD: usize = NARROW * WIDE + 2 * NARROW + 1;

pub(crate) const fn input_count<N: Node>() -> usize {
    8 * size_of::<N::Inputs>()
}

/// A number for each wide unit.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(align(64))]
pub(crate) struct Row(pub [i16; WIDE]);

impl Row {
    #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
    #[inline(always)]
    pub fn lanes(&self) -> &[[i16; 16]] {
        self.0.as_chunks().0
    }
}

/// Where the layers lie in a flat list of numbers, which is the order of a file of weights.
pub(crate) struct Parts;

impl Parts {
    /// A row for each input, and then the bias.
    pub const fn first<N: Node>() -> usize {
        (input_count::<N>() + 1) * WIDE
    }

    /// All the numbers.
    pub const fn total<N: Node>() -> usize {
        Self::first::<N>() + N::HEADS * HEAD
    }

    /// A head has a row for each narrow unit, their biases, their weights, and the last bias.
    pub fn head<N: Node>(side: usize) -> std::ops::Range<usize> {
        let start = Self::first::<N>() + side % N::HEADS * HEAD;
        start..start + HEAD
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Head {
    pub second: [Row; NARROW],
    pub second_bias: [i32; NARROW],
    pub third: [i32; NARROW],
    pub third_bias: i32,
}

impl Head {
    fn new(numbers: &[i16]) -> Self {
        let (rows, rest) = numbers.as_chunks();
        Self {
            second: std::array::from_fn(|unit| Row(rows[unit])),
            second_bias: std::array::from_fn(|unit| UNIT * i32::from(rest[unit])),
            third: std::array::from_fn(|unit| rest[NARROW + unit].into()),
            third_bias: UNIT * i32::from(rest[2 * NARROW]),
        }
    }
}

/// A trained evaluation network for one game.
#[derive(Clone, Debug)]
pub struct Weights<N> {
    pub(crate) first: Vec<Row>,
    pub(crate) bias: Row,
    pub(crate) heads: Vec<Head>,
    game: PhantomData<N>,
}

impl<N: Node> Weights<N> {
    /// Reads little-endian 16-bit integers, if they are as many as this game's network has.
    pub fn from_bytes(bytes: &[u8]) -> Option<Self> {
        let numbers: Vec<i16> =
            bytes.as_chunks().0.iter().copied().map(i16::from_le_bytes).collect();
        let (first, heads) = numbers.split_at_checked(Parts::first::<N>())?;
        let is_sound = bytes.len() == 2 * Parts::total::<N>()
            && heads.iter().all(|weight| (-HEAVIEST..=HEAVIEST).contains(weight));
        let mut first: Vec<Row> = first.as_chunks().0.iter().copied().map(Row).collect();
        let bias = first.pop().filter(|_| is_sound)?;
        let heads = heads.chunks(HEAD).map(Head::new).collect();
        Some(Self { first, bias, heads, game: PhantomData })
    }

    /// Rounds the numbers that training works with, to what [`Self::from_bytes`] reads.
    pub(crate) fn round(numbers: &[f32]) -> Vec<u8> {
        let round = |(index, number): (usize, &f32)| {
            let in_head = index.checked_sub(Parts::first::<N>()).map(|index| index % HEAD);
            let is_second = in_head.is_some_and(|index| index < NARROW * (WIDE + 1));
            let one = if is_second { SECOND_ONE } else { UNIT };
            ((number * one as f32).round() as i16).clamp(-HEAVIEST, HEAVIEST).to_le_bytes()
        };
        numbers.iter().enumerate().flat_map(round).collect()
    }
}
