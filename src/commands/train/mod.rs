mod generations;
mod parcheesi;

use std::fs::{self, File};
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use clap::Args;

use super::flags;
use crate::process::{Usage, cores, print};

#[derive(Args)]
pub struct Train {
    /// The game
    #[arg(value_parser = flags::game())]
    game: String,
    /// Where weights.bin, curve.csv and the checkpoint go. A run that is there is resumed
    #[arg(long, value_name = "FOLDER", default_value = "training")]
    out: PathBuf,
    /// How many games to learn from. A run of Santorini or Tablut can be resumed with more
    /// [default: 700000 for Parcheesi, 150000 for Santorini, 105000 for Tablut]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    games: Option<u64>,
    /// Gives the first weights and every game
    #[arg(long, value_name = "S", default_value = "1")]
    seed: u64,
    /// The cores to play on. The weights do not depend on it [default: all]
    #[arg(long, value_name = "N", value_parser = flags::few())]
    threads: Option<usize>,
}

impl Train {
    pub fn run(&self) -> Result<()> {
        match self.game.to_lowercase().as_str() {
            "santorini" => generations::train(
                self,
                turnwire_santorini_engine::start_training,
                turnwire_santorini_engine::resume_training,
                150_000,
            ),
            "tablut" => generations::train(
                self,
                turnwire_tablut_engine::start_training,
                turnwire_tablut_engine::resume_training,
                105_000,
            ),
            "parcheesi" => parcheesi::train(self),
            _ => Err(Usage::new("it has no network").into()),
        }
        .with_context(|| format!("cannot train {} in {}", self.game, self.out.display()))
    }

    fn threads(&self) -> usize {
        self.threads.unwrap_or_else(cores)
    }

    /// The run that is in the folder, if there is one.
    fn resume<T>(&self, read: impl Fn(&[u8]) -> Option<T>) -> Result<Option<T>> {
        fs::create_dir_all(&self.out)?;
        match fs::read(self.out.join("checkpoint")) {
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
            checkpoint => read(&checkpoint?)
                .map(Some)
                .context("its checkpoint is damaged, or of another game"),
        }
    }

    /// Opens the learning curve, which a run that has not begun starts afresh.
    fn curve(&self, header: &str, has_begun: bool) -> Result<File> {
        let mut curve =
            File::options().create(true).append(true).open(self.out.join("curve.csv"))?;
        if !has_begun {
            curve.set_len(0)?;
            writeln!(curve, "{header}")?;
        }
        print(header)?;
        Ok(curve)
    }

    fn save(&self, weights: &[u8], checkpoint: &[u8]) -> std::io::Result<()> {
        replace(&self.out.join("weights.bin"), weights)?;
        replace(&self.out.join("checkpoint"), checkpoint)
    }
}

fn other_run(flags: std::fmt::Arguments<'_>) -> anyhow::Error {
    Usage(format!("its run has {flags}; give that, or another --out")).into()
}

/// Writes a file whole or not at all, so that a run can be killed at any moment.
fn replace(path: &Path, bytes: &[u8]) -> std::io::Result<()> {
    let draft = path.with_extension("new");
    fs::write(&draft, bytes).and_then(|()| fs::rename(&draft, path))
}
