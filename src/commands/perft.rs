use std::time::Instant;

use anyhow::Result;
use clap::Args;

use super::flags;
use crate::games::Playable;
use crate::process::{Usage, print};

#[derive(Args)]
pub struct Perft {
    /// The game
    #[arg(value_parser = flags::game())]
    pub game: String,
    /// How many moves each sequence has
    #[arg(value_parser = clap::value_parser!(u32).range(..=10))]
    depth: u32,
}

impl Perft {
    pub fn run<G: Playable>(&self) -> Result<()> {
        let began = Instant::now();
        let count = G::perft(self.depth).ok_or_else(|| {
            Usage(format!("{} has dice between its moves, so it has no perft", G::NAME))
        })?;
        let took = began.elapsed();
        print(format_args!(
            "depth {} in {took:.2?}, {:.0} positions a second\n{count}",
            self.depth,
            count as f64 / took.as_secs_f64()
        ))
    }
}
