//! Where the games of a run start.

use std::fs::File;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use turnwire_core::{
    GameState, NoHomeFolder, Opening, Refereed, excerpt, expand_home, printable, read_at_most,
    read_text,
};

use crate::ArenaError;

const MAX_FILE_BYTES: u64 = 16 << 20;

/// The openings as a user names them. A tournament stores this as a word or a path.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum OpeningsSpec {
    /// The opening position of the rules.
    Standard,
    /// Random early positions.
    Varied,
    /// The built-in positions from which equal players win equally often.
    Balanced,
    /// A file with a position on each line.
    #[serde(untagged)]
    File(PathBuf),
}

/// The openings of a run, ready for its games.
#[derive(Clone, Debug)]
pub enum Openings {
    /// The game makes each from its seed.
    Generated(Opening),
    /// At least one position, each in the game's notation.
    Listed(Arc<[String]>),
}

/// Why a file of openings cannot be used.
#[derive(Debug, thiserror::Error)]
#[error("{}: {problem}", printable(&path.to_string_lossy()))]
pub struct OpeningsError {
    path: PathBuf,
    problem: Problem,
}

#[derive(Debug, thiserror::Error)]
enum Problem {
    #[error("the openings are standard, varied, balanced or a file, and there is no such file")]
    Missing,
    #[error(transparent)]
    Unreadable(#[from] std::io::Error),
    #[error("a file of openings has at most {} MiB", MAX_FILE_BYTES >> 20)]
    TooLarge,
    #[error(transparent)]
    NotText(#[from] turnwire_core::NotText),
    #[error("line {line} is no position of {game}: {cause}")]
    Line { line: usize, game: &'static str, cause: turnwire_core::InvalidPosition },
    #[error("it has no position")]
    Empty,
}

impl OpeningsSpec {
    /// The words that do not name a file.
    pub const KEYWORDS: [&str; 3] = ["standard", "varied", "balanced"];

    /// Reads and checks the positions, if there are any. A file's path is relative to `folder`.
    pub fn load<G: Refereed>(&self, folder: &Path) -> Result<Openings, OpeningsError> {
        match (self, G::BALANCED_OPENINGS) {
            (Self::Standard, _) => Ok(Openings::Generated(Opening::Standard)),
            (Self::Balanced, Some(text)) => {
                Ok(Openings::Listed(position_lines(text).map(|(_, line)| line.into()).collect()))
            }
            // In a game that has no balanced openings, the dice do the varying.
            (Self::Varied | Self::Balanced, _) => Ok(Openings::Generated(Opening::Varied)),
            (Self::File(path), _) => {
                let positions =
                    read_file(&folder.join(path)).and_then(|text| check_lines::<G>(&text));
                positions.map_err(|problem| OpeningsError { path: path.clone(), problem })
            }
        }
    }

    /// The openings that a keyword names. No file is read.
    pub fn built_in<G: Refereed>(&self) -> Option<Openings> {
        if matches!(self, Self::File(_)) { None } else { self.load::<G>(Path::new("")).ok() }
    }
}

impl Openings {
    /// The start of a game. A list gives its position number `index`, and begins again at its end.
    pub(crate) fn start<G: Refereed>(
        &self,
        seed: u64,
        index: u64,
    ) -> Result<G::GameState, ArenaError> {
        match self {
            Self::Generated(opening) => Ok(G::GameState::new(seed, *opening)),
            Self::Listed(positions) => {
                let position = &positions[(index % positions.len() as u64) as usize];
                G::GameState::from_notation(position, seed).map_err(|problem| {
                    ArenaError::Usage(format!("the opening {}: {problem}", excerpt(position)))
                })
            }
        }
    }
}

fn read_file(path: &Path) -> Result<String, Problem> {
    let file = File::open(path).map_err(|error| match error.kind() {
        ErrorKind::NotFound => Problem::Missing,
        _ => Problem::Unreadable(error),
    })?;
    let bytes = read_at_most(file, MAX_FILE_BYTES)?.ok_or(Problem::TooLarge)?;
    Ok(read_text(&bytes)?)
}

fn check_lines<G: Refereed>(text: &str) -> Result<Openings, Problem> {
    let mut positions = Vec::new();
    for (line, position) in position_lines(text) {
        if let Err(cause) = G::GameState::from_notation(position, 0) {
            return Err(Problem::Line { line, game: G::NAME, cause });
        }
        positions.push(position.to_owned());
    }
    if positions.is_empty() { Err(Problem::Empty) } else { Ok(Openings::Listed(positions.into())) }
}

/// Each line that has a position, with its number. A `#` starts a comment.
fn position_lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let uncommented = text.lines().map(|line| line.split('#').next().unwrap_or_default().trim());
    (1..).zip(uncommented).filter(|(_, line)| !line.is_empty())
}

impl FromStr for OpeningsSpec {
    type Err = NoHomeFolder;

    fn from_str(text: &str) -> Result<Self, NoHomeFolder> {
        Ok(match text.trim().to_lowercase().as_str() {
            "standard" => Self::Standard,
            "varied" => Self::Varied,
            "balanced" => Self::Balanced,
            _ => Self::File(expand_home(Path::new(text), std::env::home_dir())?),
        })
    }
}
