//! Learning an evaluation from nothing but the rules: each generation plays itself, and then studies
//! the latest games. The same seed gives the same weights, on any number of threads and however
//! often it is interrupted.

mod checkpoint;
mod run;
mod self_play;
mod student;

use std::ops::Range;

use rand::RngExt;
use rayon::prelude::*;
use turnwire_core::{derive_seed, seeded};

pub use self::run::TrainingRun;
use self::self_play::{Game, Lesson};
use self::student::Student;
use crate::score::chance;
use crate::{Node, Searcher, Weights, falling_rate, thread_pool};

const BATCH: usize = 1024;
/// In each generation the learning rate falls from the first to the last along half a cosine.
const FIRST_RATE: f32 = 2e-3;
const LAST_RATE: f32 = 2e-5;
/// The lessons that are studied, for each that the generation has added.
const STUDY: usize = 24;
/// The first generations are small, since their players are poor. Each has half as many games again.
const FIRST_GAMES: u64 = 1000;
const MOST_GAMES: u64 = 20_000;
/// A poor network learns more from many quick games, so the search grows by a node for each so many.
const FIRST_NODES: u64 = 300;
const GAMES_PER_NODE: u64 = 100;
const MOST_NODES: u64 = 1500;
/// The match between generations has a pair of games for each so many that were played.
const GAMES_PER_TRIAL: u64 = 50;
/// The share of all the games so far that is kept, the latest.
const KEPT: f64 = 0.6;

/// How a generation went.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Generation {
    /// The positions in the games that were studied.
    pub lessons: usize,
    /// The last network's mean squared error on the new games, which it had not seen.
    pub fresh_error: f32,
    /// The new network's, at the end of its study.
    pub studied_error: f32,
    /// The new network's share of the points in a short match against the last.
    pub score: f32,
}

/// A run of training, between two generations.
pub struct Training<N> {
    /// Seeds the first weights and every game.
    pub seed: u64,
    /// How many generations are done.
    pub generations: u64,
    /// How many games they have played.
    pub played: u64,
    student: Student<N>,
    games: Vec<Game>,
}

impl<N: Node> Training<N> {
    /// A run that has not begun.
    pub fn new(seed: u64) -> Self {
        Self { seed, generations: 0, played: 0, student: Student::new(seed), games: Vec::new() }
    }

    /// The network as it is now, for [`Weights::from_bytes`].
    pub fn weights(&self) -> Vec<u8> {
        self.student.rounded()
    }

    /// Plays one generation's games, but no more than `most`, on `threads` cores, and learns from them.
    pub fn generation(&mut self, most: u64, threads: usize) -> Generation {
        let (parent, seed) = (self.searcher(), self.seed);
        let count = most.min(MOST_GAMES).min(FIRST_GAMES + self.played / 2);
        let nodes = MOST_NODES.min(FIRST_NODES + self.played / GAMES_PER_NODE);
        let new = each_of(self.played..self.played + count, threads, |game| {
            Game::play([&parent; 2], derive_seed(seed, game), nodes).0
        });
        let fresh = lessons(&new);
        let fresh_error = mean_error(&parent, &fresh);

        (self.played, self.generations) = (self.played + count, self.generations + 1);
        self.games.extend(new);
        let kept = count.max((KEPT * self.played as f64) as u64) as usize;
        self.games.drain(..self.games.len().saturating_sub(kept));
        let lessons = lessons(&self.games);
        let studied_error = self.study(&lessons, (STUDY * fresh.len()).div_ceil(BATCH));

        let child = self.searcher();
        let pairs = each_of(0..count.div_ceil(GAMES_PER_TRIAL), threads, |pair| {
            let points = |players| Game::play(players, derive_seed(!seed, pair), nodes).1;
            (points([&child, &parent]) + 1.0 - points([&parent, &child])) / 2.0
        });
        let score = pairs.iter().sum::<f32>() / pairs.len().max(1) as f32;
        Generation { lessons: lessons.len(), fresh_error, studied_error, score }
    }

    /// Self-play takes a draw for what it is.
    fn searcher(&self) -> Searcher<N> {
        let weights = Weights::from_bytes(&self.weights()).expect("rounded weights are sound");
        let mut searcher = Searcher::new(weights);
        searcher.tuning.contempt = 0;
        searcher
    }

    /// Returns the mean squared error of the last tenth of `steps`.
    fn study(&mut self, lessons: &[Lesson<N>], steps: usize) -> f32 {
        let mut random = seeded(derive_seed(!self.seed, self.generations));
        let (last_steps, mut error) = (steps.div_ceil(10), 0.0);
        for step in 0..steps {
            let batch: Vec<_> =
                (0..BATCH).map(|_| lessons[random.random_range(0..lessons.len())]).collect();
            let elapsed = step as f32 / steps as f32;
            let rate = falling_rate(FIRST_RATE, LAST_RATE, elapsed);
            let batch_error = self.student.learn(&batch, rate, &mut random);
            if step + last_steps >= steps {
                error += batch_error / (last_steps * BATCH) as f32;
            }
        }
        error
    }
}

fn lessons<N: Node>(games: &[Game]) -> Vec<Lesson<N>> {
    games.iter().filter_map(Game::lessons).flatten().collect()
}

fn mean_error<N: Node>(searcher: &Searcher<N>, lessons: &[Lesson<N>]) -> f32 {
    let scores = searcher.evaluate(&lessons.iter().map(|lesson| lesson.node).collect::<Vec<_>>());
    let errors = lessons.iter().zip(scores).map(|(lesson, score)| lesson.target - chance(score));
    (errors.map(|error| f64::from(error * error)).sum::<f64>() / lessons.len().max(1) as f64) as f32
}

/// `job` of each of `numbers`, in their order.
fn each_of<T: Send>(numbers: Range<u64>, threads: usize, job: impl Fn(u64) -> T + Sync) -> Vec<T> {
    thread_pool(threads).install(|| numbers.into_par_iter().map(&job).collect())
}
