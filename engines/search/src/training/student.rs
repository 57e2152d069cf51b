//! The evaluation network in floating point, learning by Adam on the cross-entropy.
//!
//! Every sum is taken lane by lane in a fixed order, so every width of vector gives the same bits.

use std::marker::PhantomData;

use arrayvec::ArrayVec;
use rand::RngExt;
use turnwire_core::{Random, seeded};

use super::self_play::Lesson;
use crate::adam::{self, add_scaled};
use crate::evaluation::{Kernel, NARROW, NARROW_CEILING, Parts, WIDE, input_count, with_kernel};
use crate::{Instructions, Node, Weights, reflect};

/// The share of each weight that is lost in a step, times the learning rate.
const DECAY: f32 = 0.02;
/// Well inside what the integer network can hold.
const HEAVIEST: f32 = 4.0;
const LANES: usize = 32;

pub(super) struct Student<N> {
    /// The weights, and the running mean and variance of their gradient.
    pub state: [Vec<f32>; 3],
    gradient: Vec<f32>,
    /// For each of the board's symmetries, where it takes each input.
    symmetries: [Vec<u16>; 8],
    game: PhantomData<N>,
}

impl<N: Node> Student<N> {
    /// A network that knows nothing.
    pub fn new(seed: u64) -> Self {
        let (mut random, total) = (seeded(seed), Parts::total::<N>());
        let mut weights: Vec<f32> = (0..total).map(|_| random.random_range(-0.1..0.1)).collect();
        weights[..Parts::first::<N>()].iter_mut().for_each(|weight| *weight *= 0.3);
        weights[Parts::first::<N>() - WIDE..][..WIDE].fill(0.2);
        Self {
            state: [weights, vec![0.0; total], vec![adam::FIRST_VARIANCE; total]],
            gradient: vec![0.0; total],
            symmetries: std::array::from_fn(|symmetry| {
                (0..input_count::<N>()).map(|input| reflected::<N>(input, symmetry)).collect()
            }),
            game: PhantomData,
        }
    }

    /// The weights as a file has them.
    pub fn rounded(&self) -> Vec<u8> {
        Weights::<N>::round(&self.state[0])
    }

    /// Takes one step, on each lesson under a random symmetry. Returns the sum of squared errors.
    pub fn learn(&mut self, batch: &[Lesson<N>], rate: f32, random: &mut Random) -> f32 {
        with_kernel!(Instructions::detect(), kernel => kernel.run(
            #[inline(always)]
            || {
                let mut error = 0.0;
                for lesson in batch {
                    error += self.study(lesson, random.random_range(0..8));
                }
                let [weights, mean, variance] = &mut self.state;
                adam::step([weights, &mut self.gradient, mean, variance], rate);
                for weight in weights {
                    let decayed = (*weight * (1.0 - DECAY * rate)).clamp(-HEAVIEST, HEAVIEST);
                    *weight = if decayed.abs() < f32::EPSILON { 0.0 } else { decayed };
                }
                error
            }
        ))
    }

    /// Adds one lesson to the gradient, and returns its squared error.
    #[inline(always)]
    fn study(&mut self, lesson: &Lesson<N>, symmetry: usize) -> f32 {
        let mut active = ArrayVec::<u16, 1024>::new();
        for (word, mut bits) in lesson.node.inputs().as_ref().iter().copied().enumerate() {
            while bits != 0 {
                active.push(self.symmetries[symmetry][64 * word + bits.trailing_zeros() as usize]);
                bits &= bits - 1;
            }
        }
        active.push(input_count::<N>() as u16);

        let (weights, head) = (&self.state[0], Parts::head::<N>(lesson.node.side()));
        let first = weights.as_chunks::<WIDE>().0;
        let (second, rest) = weights[head.clone()].as_chunks::<WIDE>();
        let (second_bias, third) = rest.split_at(NARROW);
        let mut wide = [0.0; WIDE];
        // Part of a row at a time stays in the registers.
        for (part, sums) in wide.as_chunks_mut::<64>().0.iter_mut().enumerate() {
            let mut running = [0.0; 64];
            for &input in &active {
                add_scaled(&mut running, &first[usize::from(input)].as_chunks().0[part], 1.0);
            }
            for (sum, running) in sums.iter_mut().zip(running) {
                *sum = running.clamp(0.0, 1.0);
            }
        }
        let (mut narrow, mut logit) = ([0.0; NARROW], third[NARROW]);
        for unit in 0..NARROW {
            let sum = dot(&wide, &second[unit]) + second_bias[unit];
            narrow[unit] = sum.clamp(0.0, NARROW_CEILING as f32);
            logit += narrow[unit] * third[unit];
        }
        let error = 1.0 / (1.0 + (-logit).exp()) - lesson.target;

        let (second_gradient, rest_gradient) = self.gradient[head].as_chunks_mut::<WIDE>();
        let mut wide_errors = [0.0; WIDE];
        rest_gradient[2 * NARROW] += error;
        for unit in 0..NARROW {
            rest_gradient[NARROW + unit] += error * narrow[unit];
            if 0.0 < narrow[unit] && narrow[unit] < NARROW_CEILING as f32 {
                let unit_error = error * third[unit];
                rest_gradient[unit] += unit_error;
                add_scaled(&mut second_gradient[unit], &wide, unit_error);
                add_scaled(&mut wide_errors, &second[unit], unit_error);
            }
        }
        for (error, &wide) in wide_errors.iter_mut().zip(&wide) {
            *error = if (0.0 < wide) & (wide < 1.0) { *error } else { 0.0 };
        }
        let first_gradient = self.gradient.as_chunks_mut().0;
        for &input in &active {
            add_scaled(&mut first_gradient[usize::from(input)], &wide_errors, 1.0);
        }
        error * error
    }
}

#[inline(always)]
fn dot(a: &[f32; WIDE], b: &[f32; WIDE]) -> f32 {
    let mut lanes = [0.0; LANES];
    for (a, b) in a.as_chunks::<LANES>().0.iter().zip(b.as_chunks::<LANES>().0) {
        for lane in 0..LANES {
            lanes[lane] += a[lane] * b[lane];
        }
    }
    for half in [16, 8, 4, 2, 1] {
        for lane in 0..half {
            lanes[lane] += lanes[lane + half];
        }
    }
    lanes[0]
}

/// Where one of the eight symmetries of the board takes an input.
fn reflected<N: Node>(input: usize, symmetry: usize) -> u16 {
    let square = input % N::PLANE;
    if square >= N::WIDTH * N::WIDTH {
        return input as u16;
    }
    let [row, column] = reflect([square / N::WIDTH, square % N::WIDTH], N::WIDTH, symmetry);
    (input - square + row * N::WIDTH + column) as u16
}
