//! `turnwire self-play` has a network play itself, and writes the positions to a file.

use std::ops::Range;
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Result;
use clap::{Args, value_parser};
use indicatif::ProgressBar;
use turnwire_search::{Examples, Network, SelfPlayOptions, Trainable, play_games};

use super::flags::{SelfPlayFlags, read_weights};
use super::output_file::OutputFile;
use crate::cli::flags::game_parser;
use crate::cli::games::training_of;
use crate::cli::output::print;
use crate::cli::progress::progress_bar;

/// The progress bar moves after each thread has played this many games.
const GAMES_PER_THREAD_AND_STEP: usize = 200;
/// This keeps a file below the largest that can be read.
pub(super) const MAX_GAMES: u64 = 200_000;

#[derive(Args)]
pub(crate) struct SelfPlayCommand {
    /// The game
    #[arg(value_parser = game_parser())]
    game: String,
    /// The weights of the network that plays
    #[arg(long, value_name = "FILE")]
    from: PathBuf,
    /// The file to write
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// How many games to play, up to 200000
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..=MAX_GAMES))]
    games: u64,
    /// Decides the games. Give each file another seed
    #[arg(long, value_name = "S", default_value = "1")]
    seed: u64,
    #[command(flatten)]
    self_play: SelfPlayFlags,
}

impl SelfPlayCommand {
    pub fn run(&self) -> Result<()> {
        let game = &*training_of(&self.game)?;
        let options = self.self_play.options(game)?;
        let network = Arc::new(Network::new(&read_weights(game, &self.from)?));
        let out = OutputFile::create(&self.out)?;

        let self_play =
            SelfPlay { game, seed: self.seed, options, threads: self.self_play.threads() };
        let bar = progress_bar(self.games, "games");
        let examples = self_play.play(&network, 0..self.games, &bar);
        bar.finish_and_clear();

        out.write(&examples.to_file(game.architecture().game))?;
        print(format_args!("{} positions from {} games", examples.0.len(), self.games))
    }
}

/// All that decides a network's games against itself, and the threads that play them.
pub(super) struct SelfPlay<'a> {
    pub game: &'a dyn Trainable,
    pub seed: u64,
    pub options: SelfPlayOptions,
    pub threads: usize,
}

impl SelfPlay<'_> {
    /// The examples from the games with these `numbers`, which are counted on `bar`.
    pub fn play(&self, network: &Arc<Network>, numbers: Range<u64>, bar: &ProgressBar) -> Examples {
        let Self { game, seed, options, threads } = *self;
        let step = GAMES_PER_THREAD_AND_STEP.saturating_mul(threads);
        let mut examples = Examples::default();
        for first in numbers.clone().step_by(step) {
            let end = numbers.end.min(first.saturating_add(step as u64));
            examples.0.extend(play_games(game, network, seed, first..end, options, threads).0);
            bar.inc(end - first);
        }
        examples
    }
}
