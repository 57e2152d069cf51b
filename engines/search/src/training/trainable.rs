//! What a game must provide for its network to be trained.

use std::ops::Range;
use std::sync::Arc;

use turnwire_core::derive_seed;

use crate::network::{Architecture, InputCount, MAX_OUTPUTS, Network};
use crate::{Example, Examples, parallel_map};

/// A game whose network can be trained.
pub trait Trainable: Sync {
    /// The sizes of its networks.
    fn architecture(&self) -> &'static Architecture;

    /// How it is trained, unless the user says otherwise.
    fn defaults(&self) -> TrainingDefaults;

    /// The examples from the game that `seed` determines, in which `network` plays itself.
    fn play_game(
        &self,
        network: &Arc<Network>,
        seed: u64,
        options: SelfPlayOptions,
    ) -> Vec<Example>;

    /// The share of the points that `network` takes in a few games that `seed` determines. Its
    /// opponent is the `previous` network, or an engine that the game chooses.
    fn play_test(
        &self,
        network: &Arc<Network>,
        previous: &Arc<Network>,
        seed: u64,
        nodes: u64,
    ) -> f32;

    /// Fills the empty `sample` from `example`. If the game has symmetries, `random` chooses one.
    /// Returns `None` if the example is not a position that this game's self-play could keep.
    fn unpack(&self, example: &Example, random: u32, sample: &mut Sample) -> Option<()>;
}

/// How a game is trained, unless the user says otherwise.
#[derive(Clone, Copy, Debug)]
pub struct TrainingDefaults {
    /// How many games a run has.
    pub games: u64,
    /// The width of the network.
    pub width: usize,
    /// The positions that are searched for each move, if its self-play searches by nodes.
    pub nodes: Option<u64>,
    /// The highest learning rate.
    pub learning_rate: f32,
}

/// How a network plays itself.
#[derive(Clone, Copy, Debug)]
pub struct SelfPlayOptions {
    /// The positions that are searched for each move, if the game has such a search.
    pub nodes: u64,
    /// Whether the network has learned so little that a game's result says more than its scores.
    pub is_network_new: bool,
}

/// An example in the form that the network sees.
#[derive(Clone, Debug, Default)]
pub struct Sample {
    /// The inputs that are not zero. One may be listed more than once.
    pub inputs: Vec<InputCount>,
    /// The head that evaluates the position.
    pub head: usize,
    /// Each seat's chance of winning, unless only the policy learns from this position.
    pub chances: Option<[f32; MAX_OUTPUTS]>,
    /// The policy's keys for each move, with the best move first. Empty in a game with no policy.
    pub moves: Vec<[u16; 3]>,
}

impl Sample {
    pub(super) fn clear(&mut self) {
        self.inputs.clear();
        self.chances = None;
        self.moves.clear();
    }
}

/// The examples from the games with these `numbers`, in which `network` plays itself.
pub fn play_games(
    game: &dyn Trainable,
    network: &Arc<Network>,
    seed: u64,
    numbers: Range<u64>,
    options: SelfPlayOptions,
    threads: usize,
) -> Examples {
    let play = |number| game.play_game(network, derive_seed(seed, number), options);
    Examples(parallel_map(numbers, threads, play).concat())
}

/// The share of the points that `network` takes in `rounds` calls of [`Trainable::play_test`].
pub fn play_test_match(
    game: &dyn Trainable,
    [network, previous]: [&Arc<Network>; 2],
    rounds: u64,
    nodes: u64,
    threads: usize,
) -> f32 {
    // Every match has the same seeds, so that a learning curve shows skill and not luck.
    const SEED: u64 = u64::from_le_bytes(*b"the test");

    let play = |round| game.play_test(network, previous, derive_seed(SEED, round), nodes);
    parallel_map(0..rounds, threads, play).iter().sum::<f32>() / rounds as f32
}
