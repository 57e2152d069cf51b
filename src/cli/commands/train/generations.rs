//! The loop of `train`. In each generation, the network plays itself and learns from its games.

use std::sync::Arc;

use anyhow::Result;
use indicatif::ProgressBar;
use turnwire_core::derive_seed;
use turnwire_search::{
    Examples, LearningPlan, Network, SelfPlayOptions, Weights, learn, measure_losses,
    play_test_match,
};

use super::curve::{Curve, Generation};
use super::folder::{Checkpoint, FinishedGeneration, TrainingFolder};
use super::output_file::OutputFile;
use super::self_play::{MAX_GAMES, SelfPlay};
use crate::cli::output::print;
use crate::cli::progress::progress_bar;

/// A long run has about this many generations.
const GENERATIONS: u64 = 8;
/// A generation has at least this many games, unless the run has fewer left.
const MIN_GAMES: u64 = 500;
/// A network that began with random weights counts as new until it has had this many games.
const NEW_NETWORK_GAMES: u64 = 10_000;
/// A generation learns from this share of the run's games: the newest ones, which are the best.
const WINDOW_SHARE: f64 = 0.7;
const EPOCHS: u64 = 2;
/// The last generation's weights are the result, so its learning rate falls more slowly.
const LAST_EPOCHS: u64 = 10;
/// The test match has one round for this many games of its generation, up to [`MAX_TEST_ROUNDS`].
const GAMES_PER_TEST_ROUND: u64 = 20;
const MAX_TEST_ROUNDS: u64 = 250;

/// A run of `train`.
pub(super) struct Run<'a> {
    pub self_play: SelfPlay<'a>,
    pub folder: TrainingFolder<'a>,
    pub checkpoint: Checkpoint,
    /// The weights of the last generation.
    pub weights: Weights,
    /// How many games the run has when it ends.
    pub games: u64,
}

impl Run<'_> {
    /// Trains until the run has all its games. Each generation is saved when it ends.
    pub fn finish(mut self) -> Result<()> {
        let curve = Curve::of(&self.checkpoint.game);
        print(curve.header())?;

        let bar = progress_bar(self.games, "games");
        bar.set_position(self.checkpoint.games_played());
        while self.checkpoint.games_played() < self.games {
            let generation = self.train_generation(&bar)?;
            let row = curve.row(&generation);
            self.checkpoint
                .generations
                .push(FinishedGeneration { games: generation.games, row: row.clone() });
            self.folder.save(&self.checkpoint, &curve.header(), &self.weights.to_file())?;
            bar.suspend(|| print(row))?;
        }
        bar.finish_and_clear();
        Ok(())
    }

    fn train_generation(&mut self, bar: &ProgressBar) -> Result<Generation> {
        let SelfPlay { game, seed, options, threads } = self.self_play;
        let number = self.checkpoint.generations.len() + 1;
        let games_before = self.checkpoint.games_played();
        let new_games = self.next_generation_size();
        let games = games_before + new_games;

        let is_network_new = self.checkpoint.is_from_scratch && games_before < NEW_NETWORK_GAMES;
        let self_play =
            SelfPlay { options: SelfPlayOptions { is_network_new, ..options }, ..self.self_play };
        let previous = Arc::new(Network::new(&self.weights));
        let examples = self_play.play(&previous, games_before..games, bar);
        OutputFile::create(&self.folder.games_path(number))?
            .write(&examples.to_file(game.architecture().game))?;
        let fresh = measure_losses(game, &self.weights, std::slice::from_ref(&examples));

        let mut window = self.read_window(games)?;
        window.push(examples);
        let plan = LearningPlan {
            epochs: if games == self.games { LAST_EPOCHS } else { EPOCHS },
            rate: game.defaults().learning_rate,
            // Inverting the seed keeps the order of the positions independent of the games.
            seed: derive_seed(!seed, games),
        };
        let mut studied = fresh;
        learn(game, &mut self.weights, &window, plan, |_, losses| studied = losses);
        // A resumed run reads its weights from a file, and must get the same ones.
        self.weights = self.weights.rounded();

        let network = Arc::new(Network::new(&self.weights));
        let rounds = new_games.div_ceil(GAMES_PER_TEST_ROUND).min(MAX_TEST_ROUNDS);
        Ok(Generation {
            number,
            games,
            positions: window.iter().map(|examples| examples.0.len()).sum(),
            fresh,
            studied,
            held_out: measure_losses(game, &self.weights, &window),
            score: play_test_match(game, [&network, &previous], rounds, options.nodes, threads),
        })
    }

    fn next_generation_size(&self) -> u64 {
        let played = self.checkpoint.games_played();
        let full_size = self.games.div_ceil(GENERATIONS).clamp(MIN_GAMES, MAX_GAMES);
        // The network changes most at first, and its games are then soon out of date.
        let early_size = if self.checkpoint.is_from_scratch {
            MIN_GAMES + played / 2
        } else {
            MIN_GAMES.max(full_size / 4).saturating_add(played)
        };
        full_size.min(early_size).min(self.games - played)
    }

    /// The examples of the earlier generations that are still recent when the run has `games`.
    fn read_window(&self, games: u64) -> Result<Vec<Examples>> {
        let outdated_games = (games as f64 * (1.0 - WINDOW_SHARE)) as u64;
        let game = self.self_play.game.architecture().game;
        let mut window = Vec::new();
        for (number, generation) in (1..).zip(&self.checkpoint.generations) {
            if generation.games > outdated_games {
                window.push(Examples::read(game, &self.folder.games_path(number))?);
            }
        }
        Ok(window)
    }
}
