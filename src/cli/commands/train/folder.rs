//! The files of a training run.

use std::fs;
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};
use turnwire_search::game_of_bare_weights;

use super::output_file::OutputFile;

const WEIGHTS_FILE: &str = "weights.bin";
const CHECKPOINT_FILE: &str = "checkpoint";
const CURVE_FILE: &str = "curve.csv";
const GENERATIONS_FOLDER: &str = "generations";
/// Where the files of a run of release `0495885` are kept, once it has been resumed.
const EARLIER_RELEASE_FOLDER: &str = "earlier-release";

/// How far a run has come. Its files are all written before this is.
#[derive(Serialize, Deserialize)]
pub(super) struct Checkpoint {
    pub game: String,
    pub seed: u64,
    /// Whether the run began with random weights.
    pub is_from_scratch: bool,
    /// The games that it had under release `0495885`, which kept no files of games.
    pub earlier_games: u64,
    pub generations: Vec<FinishedGeneration>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct FinishedGeneration {
    /// The games of the run up to the end of this generation.
    pub games: u64,
    /// Its row of the learning curve.
    pub row: String,
}

impl Checkpoint {
    pub fn games_played(&self) -> u64 {
        self.generations.last().map_or(self.earlier_games, |generation| generation.games)
    }
}

/// The folder that `--out` names.
pub(super) struct TrainingFolder<'a> {
    path: &'a Path,
}

impl<'a> TrainingFolder<'a> {
    /// Creates the folder, unless it exists.
    pub fn create(path: &'a Path) -> Result<Self> {
        fs::create_dir_all(path.join(GENERATIONS_FOLDER))?;
        Ok(Self { path })
    }

    /// The checkpoint, if the folder has one.
    pub fn read_checkpoint(&self) -> Result<Option<Checkpoint>> {
        let bytes = match fs::read(self.path.join(CHECKPOINT_FILE)) {
            Ok(bytes) => bytes,
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(None),
            Err(error) => return Err(error.into()),
        };
        if let Ok(checkpoint) = serde_json::from_slice(&bytes) {
            return Ok(Some(checkpoint));
        }
        self.convert_earlier_run(&bytes)?.map(Some).with_context(|| {
            let weights = self.path.join(WEIGHTS_FILE);
            format!(
                "its checkpoint is damaged; to go on from its weights, give --from {} and another \
                 --out",
                weights.display()
            )
        })
    }

    /// Converts a run of release `0495885`, if that is what the folder has. The run keeps its
    /// weights, its seed and its count of games.
    fn convert_earlier_run(&self, old_checkpoint: &[u8]) -> Result<Option<Checkpoint>> {
        let weights = fs::read(self.path.join(WEIGHTS_FILE)).unwrap_or_default();
        let Some(game) = game_of_bare_weights(&weights) else { return Ok(None) };
        let ([seed, _, games, ..], _) = old_checkpoint.as_chunks() else { return Ok(None) };
        let checkpoint = Checkpoint {
            game: game.to_owned(),
            seed: u64::from_le_bytes(*seed),
            is_from_scratch: true,
            earlier_games: u64::from_le_bytes(*games),
            generations: Vec::new(),
        };

        let kept = self.path.join(EARLIER_RELEASE_FOLDER);
        fs::create_dir_all(&kept)?;
        for name in [WEIGHTS_FILE, CHECKPOINT_FILE, CURVE_FILE] {
            if self.path.join(name).exists() {
                fs::copy(self.path.join(name), kept.join(name))?;
            }
        }
        OutputFile::create(&self.weights_path(0))?.write(&weights)?;
        self.write_checkpoint(&checkpoint)?;
        Ok(Some(checkpoint))
    }

    /// Where the games of the generation with this `number` are kept.
    pub fn games_path(&self, number: usize) -> PathBuf {
        self.path.join(GENERATIONS_FOLDER).join(format!("{number:04}.games"))
    }

    /// Where the weights that it ended with are kept.
    pub fn weights_path(&self, number: usize) -> PathBuf {
        self.games_path(number).with_extension("bin")
    }

    /// Saves the end of the last generation of `checkpoint`.
    pub fn save(&self, checkpoint: &Checkpoint, curve_header: &str, weights: &[u8]) -> Result<()> {
        let mut curve = Vec::new();
        writeln!(curve, "{curve_header}")?;
        for generation in &checkpoint.generations {
            writeln!(curve, "{}", generation.row)?;
        }

        OutputFile::create(&self.weights_path(checkpoint.generations.len()))?.write(weights)?;
        OutputFile::create(&self.path.join(WEIGHTS_FILE))?.write(weights)?;
        OutputFile::create(&self.path.join(CURVE_FILE))?.write(&curve)?;
        self.write_checkpoint(checkpoint)
    }

    fn write_checkpoint(&self, checkpoint: &Checkpoint) -> Result<()> {
        let json = serde_json::to_vec_pretty(checkpoint)?;
        OutputFile::create(&self.path.join(CHECKPOINT_FILE))?.write(&json)
    }
}
