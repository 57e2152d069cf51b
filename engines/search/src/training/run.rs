//! A run of training, behind a trait that names no game.

use super::{Generation, Training};
use crate::Node;

/// A run of training. Each game's crate makes its own, so that the search is compiled there, with
/// full optimisation.
pub trait TrainingRun {
    /// The seed of the first weights and of every game.
    fn seed(&self) -> u64;
    /// How many generations are done.
    fn generations(&self) -> u64;
    /// How many games they have played.
    fn games_played(&self) -> u64;
    /// Plays at most `most_games` games on `threads` cores, and learns from them.
    fn train_generation(&mut self, most_games: u64, threads: usize) -> Generation;
    /// The network as it is now, as the bytes of a weights file.
    fn weights_file(&self) -> Vec<u8>;
    /// All that is needed to resume the run.
    fn checkpoint_file(&self) -> Vec<u8>;
}

impl<N: Node> TrainingRun for Training<N> {
    fn seed(&self) -> u64 {
        self.seed
    }

    fn generations(&self) -> u64 {
        self.generations
    }

    fn games_played(&self) -> u64 {
        self.played
    }

    fn train_generation(&mut self, most_games: u64, threads: usize) -> Generation {
        self.generation(most_games, threads)
    }

    fn weights_file(&self) -> Vec<u8> {
        self.weights()
    }

    fn checkpoint_file(&self) -> Vec<u8> {
        self.checkpoint()
    }
}
