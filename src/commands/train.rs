use std::fs::{self, File};
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use clap::Args;
use turnwire_parcheesi_strategy::Training;

use super::{flags, progress_bar};
use crate::process::{Usage, cores, print};

/// How many points the learning curve has. A checkpoint is written at each.
const POINTS: u64 = 35;
const HEADER: &str = "games,squared_error,win_rate_against_heuristic";

#[derive(Args)]
pub struct Train {
    /// The game
    #[arg(value_parser = ["parcheesi"], ignore_case = true)]
    game: String,
    /// Where weights.bin, curve.csv and the checkpoint go. A run that is there is resumed
    #[arg(long, value_name = "FOLDER", default_value = "training")]
    out: PathBuf,
    /// How many games to learn from
    #[arg(long, value_name = "N", default_value = "700000", value_parser = clap::value_parser!(u64).range(1..))]
    games: u64,
    /// Gives the first weights and every game
    #[arg(long, value_name = "S", default_value = "1")]
    seed: u64,
    /// The cores to play on. The weights do not depend on it [default: all]
    #[arg(long, value_name = "N", value_parser = flags::few())]
    threads: Option<usize>,
}

impl Train {
    pub fn run(&self) -> Result<()> {
        self.train()
            .with_context(|| format!("cannot train {} in {}", self.game, self.out.display()))
    }

    fn train(&self) -> Result<()> {
        let (mut training, bar) = (self.resume()?, progress_bar(self.games));
        let mut curve =
            File::options().create(true).append(true).open(self.out.join("curve.csv"))?;
        if training.played == 0 {
            curve.set_len(0)?;
            writeln!(curve, "{HEADER}")?;
        }
        print(HEADER)?;
        let between_points = self.games.div_ceil(POINTS);
        while training.played < self.games {
            let before = training.played;
            let error = training.round(self.threads.unwrap_or_else(cores));
            bar.set_position(training.played);
            if training.played / between_points > before / between_points
                || training.played == self.games
            {
                let point = format!(
                    "{},{error:.5},{:.3}",
                    training.played,
                    training.win_rate(between_points.min(1000))
                );
                replace(&self.out.join("weights.bin"), &training.network().to_bytes())?;
                replace(&self.out.join("checkpoint"), &training.checkpoint())?;
                writeln!(curve, "{point}")?;
                bar.suspend(|| print(point))?;
            }
        }
        bar.finish_and_clear();
        Ok(())
    }

    fn resume(&self) -> Result<Training> {
        fs::create_dir_all(&self.out)?;
        let training = match fs::read(self.out.join("checkpoint")) {
            Err(error) if error.kind() == ErrorKind::NotFound => {
                Training::new(self.seed, self.games)
            }
            checkpoint => Training::resume(&checkpoint?)
                .context("its checkpoint is damaged, or of another network")?,
        };
        if (training.seed, training.games) != (self.seed, self.games) {
            return Err(Usage(format!(
                "its run has --seed {} --games {}; give those, or another --out",
                training.seed, training.games
            ))
            .into());
        }
        Ok(training)
    }
}

/// Writes a file whole or not at all, so that a run can be killed at any moment.
fn replace(path: &Path, bytes: &[u8]) -> std::io::Result<()> {
    let draft = path.with_extension("new");
    fs::write(&draft, bytes).and_then(|()| fs::rename(&draft, path))
}
