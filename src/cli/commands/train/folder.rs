//! The files of a training run: its weights, its checkpoint and its learning curve.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::Path;

use anyhow::{Context, Result};

const WEIGHTS_FILE: &str = "weights.bin";
const CHECKPOINT_FILE: &str = "checkpoint";
const CURVE_FILE: &str = "curve.csv";

/// The folder that `--out` names.
pub(super) struct TrainingFolder<'a> {
    path: &'a Path,
}

impl<'a> TrainingFolder<'a> {
    /// Creates the folder, unless it exists.
    pub fn create(path: &'a Path) -> io::Result<Self> {
        fs::create_dir_all(path)?;
        Ok(Self { path })
    }

    /// The run that `decode` reads from the checkpoint, if the folder has one.
    pub fn resume<Run>(&self, decode: fn(&[u8]) -> Option<Run>) -> Result<Option<Run>> {
        let checkpoint = match fs::read(self.path.join(CHECKPOINT_FILE)) {
            Ok(checkpoint) => checkpoint,
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(None),
            Err(error) => return Err(error.into()),
        };
        let run = decode(&checkpoint).context("its checkpoint is damaged, or of another game")?;
        Ok(Some(run))
    }

    /// Opens the learning curve for appending. For a new run, it is reset to just `header`.
    pub fn open_curve(&self, header: &str, is_new_run: bool) -> io::Result<File> {
        let mut curve =
            File::options().create(true).append(true).open(self.path.join(CURVE_FILE))?;
        if is_new_run {
            curve.set_len(0)?;
            writeln!(curve, "{header}")?;
        }
        Ok(curve)
    }

    pub fn save(&self, weights: &[u8], checkpoint: &[u8]) -> io::Result<()> {
        write_atomically(&self.path.join(WEIGHTS_FILE), weights)?;
        write_atomically(&self.path.join(CHECKPOINT_FILE), checkpoint)
    }
}

/// Writes a file whole or not at all, so that a run can be killed at any moment.
fn write_atomically(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let temporary = path.with_extension("new");
    fs::write(&temporary, bytes)?;
    fs::rename(&temporary, path)
}
