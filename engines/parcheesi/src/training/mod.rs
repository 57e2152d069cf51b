//! Temporal-difference learning from self-play. The same plan gives the same weights, on any number
//! of threads and however often it is interrupted.

mod self_play;

use rand::seq::SliceRandom;
use rayon::prelude::*;
use turnwire_core::{derive_seed, seeded};
use turnwire_search::chances::{Learner, Network};
use turnwire_search::{falling_rate, thread_pool};

use crate::features::{Features, INPUTS, features};

/// The games that one network plays before it learns from them.
const ROUND: u64 = 50;
const BATCH: usize = 256;
/// The learning rate falls from the first to the last along half a cosine.
const FIRST_RATE: f32 = 1e-3;
const LAST_RATE: f32 = 1e-5;

/// A run of training, part of the way through.
#[derive(Debug, PartialEq)]
pub struct Training {
    /// Seeds the first weights and every game.
    pub seed: u64,
    /// How many games the run has.
    pub games: u64,
    /// How many of them have been learned from.
    pub played: u64,
    learner: Learner,
}

impl Training {
    /// A run that has not begun.
    pub fn new(seed: u64, games: u64) -> Self {
        Self { seed, games, played: 0, learner: Learner::new(INPUTS, seed) }
    }

    /// Reads what [`Self::checkpoint`] wrote.
    pub fn resume(checkpoint: &[u8]) -> Option<Self> {
        let (header, learner) = checkpoint.split_at_checked(24)?;
        let [seed, games, played] =
            <[[u8; 8]; 3]>::try_from(header.as_chunks().0).ok()?.map(u64::from_le_bytes);
        Some(Self { seed, games, played, learner: Learner::from_bytes(learner, INPUTS)? })
    }

    /// All that is needed to go on from here.
    pub fn checkpoint(&self) -> Vec<u8> {
        [
            [self.seed, self.games, self.played].map(u64::to_le_bytes).as_flattened(),
            &self.learner.to_bytes(),
        ]
        .concat()
    }

    /// The network as it is now.
    pub fn network(&self) -> &Network {
        self.learner.network()
    }

    /// Plays a few games and learns from them. Returns the mean squared error.
    pub fn round(&mut self, threads: usize) -> f32 {
        let seeds: Vec<u64> = (self.played..self.games.min(self.played + ROUND))
            .map(|game| derive_seed(self.seed, game))
            .collect();
        let network = self.network();
        let shares = seeds.par_chunks(seeds.len().div_ceil(threads.max(1)).max(1));
        let play = shares.flat_map_iter(|seeds| self_play::lessons(network, seeds));
        let mut lessons: Vec<_> = thread_pool(threads).install(|| play.collect());
        lessons.shuffle(&mut seeded(derive_seed(!self.seed, self.played)));

        let elapsed = self.played as f32 / self.games as f32;
        let rate = falling_rate(FIRST_RATE, LAST_RATE, elapsed);
        let (mut inputs, mut error) = (Features::new(), 0.0);
        for batch in lessons.chunks(BATCH) {
            for &(moment, mut target) in batch {
                features(&moment, &mut inputs);
                target.rotate_left(moment.color as usize);
                error += self.learner.study(&inputs, target);
            }
            self.learner.step(rate);
        }
        self.played += seeds.len() as u64;
        error / lessons.len().max(1) as f32
    }

    /// The share of `games` that the network wins, with no search, against three `heuristic`s.
    pub fn win_rate(&self, games: u64) -> f64 {
        self_play::wins_against_heuristic(self.network(), games) as f64 / games as f64
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn neither_threads_nor_a_resumption_change_the_weights() {
        let (mut straight, mut broken) = (Training::new(7, ROUND + 5), Training::new(7, ROUND + 5));
        straight.round(1);
        straight.round(1);
        broken.round(3);
        let mut resumed = Training::resume(&broken.checkpoint()).unwrap();
        resumed.round(2);
        assert!(resumed == straight && resumed != broken);
        assert!(Training::resume(&broken.checkpoint()[..1000]).is_none());
    }
}
