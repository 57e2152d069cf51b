//! `turnwire perft` counts the sequences of moves from the opening, to test a move generator.

use std::time::Instant;

use anyhow::{Result, bail};
use clap::{Args, value_parser};

use crate::cli::errors::UsageError;
use crate::cli::flags::game_parser;
use crate::cli::games::{Playable, find_game, with_game};
use crate::cli::output::print;

#[derive(Args)]
pub(crate) struct PerftCommand {
    /// The game
    #[arg(value_parser = game_parser())]
    game: String,
    /// How many moves each sequence has
    #[arg(value_parser = value_parser!(u32).range(..=10))]
    depth: u32,
}

impl PerftCommand {
    pub fn run(&self) -> Result<()> {
        let game = find_game(&self.game)?.name;
        let depth = self.depth;

        let began = Instant::now();
        let count = with_game!(game, G => Ok(G::perft(depth)))?;
        let took = began.elapsed();

        let Some(count) = count else {
            bail!(UsageError::new(format!(
                "{game} has dice between its moves, so it has no perft"
            )));
        };
        let rate = count as f64 / took.as_secs_f64();
        print(format_args!("depth {depth} in {took:.2?}, {rate:.0} positions a second\n{count}"))
    }
}
