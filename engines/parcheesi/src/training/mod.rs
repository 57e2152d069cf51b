//! Trains the network by temporal-difference learning from self-play.
//!
//! The same seed and number of games give the same weights, on any number of threads and however
//! often the run is interrupted.

mod examples;
mod self_play;

use rand::seq::SliceRandom;
use rayon::prelude::*;
use turnwire_core::{derive_seed, seeded};
use turnwire_search::chances::{Network, Trainer};
use turnwire_search::{cosine_annealing, thread_pool};

use self::examples::{Example, generate_examples};
use crate::evaluator::file_layout;
use crate::features::{Features, INPUT_COUNT, extract_features};

/// How many games the network plays before it learns from them.
const GAMES_PER_ROUND: u64 = 50;
/// How many examples go into one update of the weights.
const BATCH_SIZE: usize = 256;
/// The learning rate falls from the first to the last along half a cosine.
const FIRST_LEARNING_RATE: f32 = 1e-3;
const LAST_LEARNING_RATE: f32 = 1e-5;

/// A run of training, part of the way through.
#[derive(Debug, PartialEq)]
pub struct Training {
    /// Seeds the first weights and every game.
    pub seed: u64,
    /// How many games the run has.
    pub games: u64,
    /// How many of them have been learned from.
    pub played: u64,
    trainer: Trainer,
}

impl Training {
    /// A run that has not begun.
    pub fn new(seed: u64, games: u64) -> Self {
        Self { seed, games, played: 0, trainer: Trainer::new(INPUT_COUNT, seed) }
    }

    /// Reads what [`Self::checkpoint`] wrote.
    pub fn resume(checkpoint: &[u8]) -> Option<Self> {
        let (seed, rest) = checkpoint.split_first_chunk()?;
        let (games, rest) = rest.split_first_chunk()?;
        let (played, rest) = rest.split_first_chunk()?;
        Some(Self {
            seed: u64::from_le_bytes(*seed),
            games: u64::from_le_bytes(*games),
            played: u64::from_le_bytes(*played),
            trainer: Trainer::from_bytes(rest, INPUT_COUNT)?,
        })
    }

    /// All that is needed to go on from here.
    pub fn checkpoint(&self) -> Vec<u8> {
        let mut bytes = Vec::new();
        bytes.extend(self.seed.to_le_bytes());
        bytes.extend(self.games.to_le_bytes());
        bytes.extend(self.played.to_le_bytes());
        bytes.extend(self.trainer.to_bytes());
        bytes
    }

    /// The network as it is now, as a weights file.
    pub fn weights_file(&self) -> Vec<u8> {
        file_layout().write(&self.network().to_bytes())
    }

    fn network(&self) -> &Network {
        self.trainer.network()
    }

    /// Plays a few games and learns from them. Returns the mean squared error.
    pub fn round(&mut self, threads: usize) -> f32 {
        let round_end = self.games.min(self.played + GAMES_PER_ROUND);
        let seeds: Vec<u64> =
            (self.played..round_end).map(|game| derive_seed(self.seed, game)).collect();
        let mut examples = self.play_games(&seeds, threads);

        // Inverting the seed keeps the shuffle independent of the games' dice.
        let shuffle_seed = derive_seed(!self.seed, self.played);
        examples.shuffle(&mut seeded(shuffle_seed));

        let mean_error = self.learn_from(&examples);
        self.played += seeds.len() as u64;
        mean_error
    }

    /// The share of `games` that the network wins, with no search, against three `heuristic`s.
    pub fn win_rate(&self, games: u64) -> f64 {
        self_play::wins_against_heuristic(self.network(), games) as f64 / games as f64
    }

    /// The examples from one game for each seed, in the order of the seeds.
    fn play_games(&self, seeds: &[u64], threads: usize) -> Vec<Example> {
        let network = self.network();
        let games_per_thread = seeds.len().div_ceil(threads.max(1)).max(1);
        thread_pool(threads).install(|| {
            let shares = seeds.par_chunks(games_per_thread);
            shares.flat_map_iter(|seeds| generate_examples(network, seeds)).collect()
        })
    }

    /// Updates the weights once for each batch of `examples`. Returns the mean squared error.
    fn learn_from(&mut self, examples: &[Example]) -> f32 {
        let share_done = self.played as f32 / self.games as f32;
        let learning_rate = cosine_annealing(FIRST_LEARNING_RATE, LAST_LEARNING_RATE, share_done);
        let mut features = Features::new();
        let mut total_error = 0.0;

        for batch in examples.chunks(BATCH_SIZE) {
            for example in batch {
                extract_features(&example.position, &mut features);
                // The network's outputs begin with the player who rolls, and not with green.
                let mut target = example.target;
                target.rotate_left(example.position.color as usize);
                total_error += self.trainer.add_example(&features, target);
            }
            self.trainer.step(learning_rate);
        }
        total_error / examples.len().max(1) as f32
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn neither_threads_nor_resuming_change_the_weights() {
        let games = GAMES_PER_ROUND + 5;
        let mut uninterrupted = Training::new(7, games);
        uninterrupted.round(1);
        uninterrupted.round(1);

        let mut interrupted = Training::new(7, games);
        interrupted.round(3);
        let checkpoint = interrupted.checkpoint();
        let mut resumed = Training::resume(&checkpoint).unwrap();
        resumed.round(2);

        // `assert_eq!` would print every weight.
        assert!(resumed == uninterrupted);
        assert!(resumed != interrupted);
        assert!(Training::resume(&checkpoint[..1000]).is_none());
    }
}
