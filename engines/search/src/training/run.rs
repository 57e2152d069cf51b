//! A training run: generations of self-play, each followed by gradient descent and a test match.

use rand::RngExt;
use turnwire_core::{derive_seed, seeded};

use super::checkpoint::{self, Checkpoint, Progress};
use super::game_record::{Example, GameRecord};
use super::self_play::play_game;
use super::trainer::{Parameters, Trainer};
use crate::evaluation::layout::file_layout;
use crate::score::expected_points;
use crate::{Node, Searcher, Weights, cosine_annealing, parallel_map};

/// The examples in one step of gradient descent.
const BATCH_SIZE: usize = 1024;
/// The learning rate at the start of each generation's gradient descent.
const INITIAL_LEARNING_RATE: f32 = 2e-3;
/// The learning rate at its end.
const FINAL_LEARNING_RATE: f32 = 2e-5;
/// How many examples a generation trains on, for each example that its own games have added.
const SAMPLES_PER_NEW_EXAMPLE: usize = 24;
/// The replay buffer holds this share of all the games so far.
const REPLAY_BUFFER_SHARE: f64 = 0.6;

/// The games of the first generation. It is small because its players are weak, and each later
/// generation has half as many games again.
const INITIAL_GAMES: u64 = 1000;
const MAX_GAMES: u64 = 20_000;

/// The nodes that the first generation searches for each move. A weak network learns more from many
/// quick games than from a few careful ones.
const INITIAL_NODES: u64 = 300;
/// The search grows by one node each time that this many games have been played.
const GAMES_PER_EXTRA_NODE: u64 = 100;
const MAX_NODES: u64 = 1500;

/// The test match has one pair of games for this many games of self-play.
const GAMES_PER_TEST_PAIR: u64 = 50;

/// A report on one generation.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Generation {
    /// How many training examples the replay buffer holds.
    pub buffered_examples: usize,
    /// The previous network's mean squared error on the new games, which it was not trained on.
    pub validation_error: f32,
    /// The new network's mean squared error on its last batches.
    pub training_error: f32,
    /// The new network's share of the points in a short match against the previous one.
    pub score: f32,
}

/// A training run for any game.
///
/// Each game's crate boxes its own [`Training`] as this trait. The search is then compiled in that
/// crate, with full optimisation.
pub trait TrainingRun {
    /// The seed of the first weights and of every game.
    fn seed(&self) -> u64;

    /// How many generations are done.
    fn generations(&self) -> u64;

    /// How many games of self-play they have played.
    fn games_played(&self) -> u64;

    /// Plays one generation's games, but at most `max_games`, on `threads` cores. Then trains the
    /// network on the latest games.
    fn train_generation(&mut self, max_games: u64, threads: usize) -> Generation;

    /// The current network, as a weights file.
    fn weights_file(&self) -> Vec<u8>;

    /// The whole state of the run, as the bytes that [`Training::resume`] reads.
    fn checkpoint_file(&self) -> Vec<u8>;
}

/// The training run of the game `N`.
pub struct Training<N> {
    progress: Progress,
    trainer: Trainer<N>,
    /// The latest games, the oldest first. Batches are drawn from their examples.
    replay_buffer: Vec<GameRecord>,
}

impl<N: Node> TrainingRun for Training<N> {
    fn seed(&self) -> u64 {
        self.progress.seed
    }

    fn generations(&self) -> u64 {
        self.progress.generations
    }

    fn games_played(&self) -> u64 {
        self.progress.games_played
    }

    fn train_generation(&mut self, max_games: u64, threads: usize) -> Generation {
        let Progress { seed, games_played, .. } = self.progress;
        let game_count = max_games.min(MAX_GAMES).min(INITIAL_GAMES + games_played / 2);
        let nodes_per_move = MAX_NODES.min(INITIAL_NODES + games_played / GAMES_PER_EXTRA_NODE);

        // The current network plays itself.
        let previous = self.searcher();
        let new_games = parallel_map(games_played..games_played + game_count, threads, |game| {
            play_game([&previous, &previous], derive_seed(seed, game), nodes_per_move).record
        });
        let new_examples = collect_examples(&new_games);
        let validation_error = mean_squared_error(&previous, &new_examples);
        self.progress.games_played += game_count;
        self.progress.generations += 1;

        // It is trained on the latest games.
        self.add_to_replay_buffer(new_games);
        let examples = collect_examples(&self.replay_buffer);
        let batch_count = (SAMPLES_PER_NEW_EXAMPLE * new_examples.len()).div_ceil(BATCH_SIZE);
        let training_error = self.train_on(&examples, batch_count);

        // The new network plays the previous one. Inverting the seed gives other games than above.
        let trained = self.searcher();
        let pair_count = game_count.div_ceil(GAMES_PER_TEST_PAIR);
        let pair_scores = parallel_map(0..pair_count, threads, |pair| {
            play_pair(&trained, &previous, derive_seed(!seed, pair), nodes_per_move)
        });
        let score = pair_scores.iter().sum::<f32>() / pair_scores.len().max(1) as f32;

        Generation { buffered_examples: examples.len(), validation_error, training_error, score }
    }

    fn weights_file(&self) -> Vec<u8> {
        file_layout::<N>().write(&self.rounded_weights())
    }

    fn checkpoint_file(&self) -> Vec<u8> {
        checkpoint::write(self.progress, &self.trainer.parameters, &self.replay_buffer)
    }
}

impl<N: Node> Training<N> {
    /// A run that has not begun.
    pub fn new(seed: u64) -> Self {
        Self {
            progress: Progress { seed, generations: 0, games_played: 0 },
            trainer: Trainer::new(Parameters::random::<N>(seed)),
            replay_buffer: Vec::new(),
        }
    }

    /// The run that wrote the checkpoint `bytes`. Returns `None` if they are damaged, or belong to
    /// another game.
    pub fn resume(bytes: &[u8]) -> Option<Self> {
        let Checkpoint { progress, parameters, games } = checkpoint::read::<N>(bytes)?;
        Some(Self { progress, trainer: Trainer::new(parameters), replay_buffer: games })
    }

    fn rounded_weights(&self) -> Vec<u8> {
        Weights::<N>::quantize(&self.trainer.parameters.weights)
    }

    /// A searcher with the current network. Contempt would bias the targets, so it has none.
    fn searcher(&self) -> Searcher<N> {
        let weights =
            Weights::from_bytes(&self.rounded_weights()).expect("rounded weights are sound");
        Searcher::new(weights).without_contempt()
    }

    /// Adds `new_games`, and drops the oldest games. The new ones are always kept.
    fn add_to_replay_buffer(&mut self, new_games: Vec<GameRecord>) {
        let share = (REPLAY_BUFFER_SHARE * self.progress.games_played as f64) as usize;
        let capacity = share.max(new_games.len());
        self.replay_buffer.extend(new_games);
        let excess = self.replay_buffer.len().saturating_sub(capacity);
        self.replay_buffer.drain(..excess);
    }

    /// Trains on random batches of `examples`. Returns the mean squared error of the last tenth of
    /// the batches.
    fn train_on(&mut self, examples: &[Example<N>], batch_count: usize) -> f32 {
        let mut random = seeded(derive_seed(!self.progress.seed, self.progress.generations));
        let measured_batches = batch_count.div_ceil(10);
        let mut mean_error = 0.0;
        for index in 0..batch_count {
            let batch: Vec<_> =
                (0..BATCH_SIZE).map(|_| examples[random.random_range(0..examples.len())]).collect();
            let share_done = index as f32 / batch_count as f32;
            let rate = cosine_annealing(INITIAL_LEARNING_RATE, FINAL_LEARNING_RATE, share_done);
            let batch_error = self.trainer.train_batch(&batch, rate, &mut random);
            if index >= batch_count - measured_batches {
                mean_error += batch_error / (measured_batches * BATCH_SIZE) as f32;
            }
        }
        mean_error
    }
}

/// Plays the same opening from both sides, and returns `player`'s share of the points.
fn play_pair<N: Node>(
    player: &Searcher<N>,
    opponent: &Searcher<N>,
    seed: u64,
    nodes_per_move: u64,
) -> f32 {
    let own_points = play_game([player, opponent], seed, nodes_per_move).first_player_points;
    let opponents_points = play_game([opponent, player], seed, nodes_per_move).first_player_points;
    (own_points + 1.0 - opponents_points) / 2.0
}

fn collect_examples<N: Node>(games: &[GameRecord]) -> Vec<Example<N>> {
    games.iter().filter_map(GameRecord::examples).flatten().collect()
}

fn mean_squared_error<N: Node>(searcher: &Searcher<N>, examples: &[Example<N>]) -> f32 {
    let nodes: Vec<N> = examples.iter().map(|example| example.node).collect();
    let squared_errors = examples.iter().zip(searcher.evaluate(&nodes)).map(|(example, score)| {
        let error = example.target - expected_points(score);
        f64::from(error * error)
    });
    (squared_errors.sum::<f64>() / examples.len().max(1) as f64) as f32
}
