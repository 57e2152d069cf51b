use std::num::NonZeroU16;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use toml::Spanned;
use toml::de::DeTable;
use turnwire_core::{
    FormSetting, Opening, excerpt, expand_home, explain_syntax, normalize_keyword, printable,
    read_text,
};
use turnwire_referee::{ArenaError, PlayerSpec};

use super::typed::{Parsed, Time, make_keys_plain};

const LARGEST_FILE: u64 = 1 << 20;
const MOST_ENTRANTS: usize = 500;
/// Of a round robin of pairs. The whole schedule is held in memory.
const MOST_GAMES: u64 = 5_000_000;
const LONGEST_NAME: usize = 100;

/// A tournament file that has been read and checked, as far as can be without knowing its game.
pub struct TournamentFile {
    pub(super) path: PathBuf,
    text: String,
    pub(super) keys: Keys,
    pub(super) specs: Vec<PlayerSpec>,
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case", deny_unknown_fields)]
pub(super) struct Keys {
    #[serde(skip_serializing)]
    pub name: Option<Parsed<String>>,
    pub game: Spanned<String>,
    #[serde(default)]
    pub format: Parsed<Format>,
    pub games: Option<Spanned<Parsed<u64>>>,
    #[serde(default)]
    pub seed: Parsed<u64>,
    pub move_time: Option<Time>,
    pub reply_limit: Option<Spanned<Parsed<String>>>,
    pub startup: Option<Time>,
    pub nodes: Option<Parsed<u64>>,
    pub openings: Option<Parsed<Opening>>,
    #[serde(default, rename = "entrant", skip_serializing)]
    pub entrants: Vec<EntrantKeys>,
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case", deny_unknown_fields)]
pub(super) struct EntrantKeys {
    pub name: Spanned<String>,
    pub player: Spanned<String>,
    pub directory: Option<Spanned<PathBuf>>,
    pub port: Option<Parsed<NonZeroU16>>,
    pub move_time: Option<Time>,
    /// Only how the entrant is spoken to, so it may change from one run to the next.
    #[serde(skip_serializing)]
    pub xml: Option<Parsed<FormSetting>>,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(super) enum Format {
    #[default]
    RoundRobin,
    Gauntlet,
    SingleElimination,
}

impl FromStr for Format {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        match normalize_keyword(text).replace('-', "").as_str() {
            "roundrobin" => Ok(Self::RoundRobin),
            "gauntlet" => Ok(Self::Gauntlet),
            "singleelimination" | "elimination" => Ok(Self::SingleElimination),
            _ => Err("the formats are round-robin, gauntlet and single-elimination".to_owned()),
        }
    }
}

impl TournamentFile {
    /// Reads the file at `path`. An error names the line and the key.
    pub fn read(path: &Path) -> Result<Self, ArenaError> {
        let bytes = match std::fs::metadata(path) {
            Ok(metadata) if metadata.len() > LARGEST_FILE => {
                Err("the file is larger than the limit of 1 MiB".to_owned())
            }
            _ => std::fs::read(path).map_err(|error| error.to_string()),
        };
        let text = bytes
            .and_then(|bytes| read_text(&bytes).map_err(|error| error.to_string()))
            .map_err(|cause| ArenaError::Usage(format!("{}: {cause}", path.display())))?;
        let keys = parse(path, &text)?;
        let mut file = Self { path: path.to_owned(), text, keys, specs: Vec::new() };
        file.specs = file.check()?;
        Ok(file)
    }

    /// The value of its `game` key.
    pub fn game(&self) -> &str {
        self.keys.game.get_ref().trim()
    }

    /// The error for a `game` that is none of `known`.
    pub fn unknown_game(&self, known: &[&str]) -> ArenaError {
        self.error(&self.keys.game, &format!("the games are {}", known.join(", ")))
    }

    /// The folder that its relative paths start from.
    pub fn folder(&self) -> &Path {
        self.path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
    }

    /// The tournament's name: its `name` key, or else the name of the file.
    pub fn name(&self) -> String {
        self.keys.name.clone().map(|name| name.0).unwrap_or_else(|| {
            self.path.file_stem().unwrap_or_default().to_string_lossy().into_owned()
        })
    }

    pub(super) fn directory(&self, entrant: &EntrantKeys) -> PathBuf {
        let Some(directory) = &entrant.directory else { return self.folder().to_owned() };
        // With no home folder, the path is refused as one that does not exist.
        let expanded = expand_home(directory.get_ref(), std::env::home_dir());
        self.folder().join(expanded.as_ref().unwrap_or(directory.get_ref()))
    }

    pub(super) fn reply_limit(&self, default: Duration) -> Result<Option<Duration>, ArenaError> {
        let Some(limit) = &self.keys.reply_limit else { return Ok(Some(default)) };
        turnwire_core::parse_limit(&limit.get_ref().0)
            .map_err(|problem| self.error(limit, &problem.to_string()))
    }

    pub(super) fn error<T>(&self, value: &Spanned<T>, problem: &str) -> ArenaError {
        complaint(&self.path, &self.text, Some(value.span()), problem)
    }

    fn check(&self) -> Result<Vec<PlayerSpec>, ArenaError> {
        let entrants = &self.keys.entrants;
        if !(2..=MOST_ENTRANTS).contains(&entrants.len()) {
            let problem = format!(
                "a tournament has 2 to {MOST_ENTRANTS} [[entrant]] tables, and this has {}",
                entrants.len()
            );
            return Err(complaint(&self.path, &self.text, None, &problem));
        }
        let most = MOST_GAMES / (entrants.len() * (entrants.len() - 1) / 2) as u64;
        if let Some(games) =
            self.keys.games.as_ref().filter(|games| !(1..=most).contains(&games.get_ref().0))
        {
            return Err(self
                .error(games, &format!("with so many entrants, a table plays 1 to {most} games")));
        }
        let check = |(index, entrant): (usize, &EntrantKeys)| {
            let name = entrant.name.get_ref();
            if name.trim().is_empty() || name.chars().count() > LONGEST_NAME {
                return Err(self
                    .error(&entrant.name, &format!("a name has 1 to {LONGEST_NAME} characters")));
            }
            if entrants[..index].iter().any(|earlier| earlier.name.get_ref().trim() == name.trim())
            {
                return Err(self.error(
                    &entrant.name,
                    &format!("an earlier entrant is called {} too", excerpt(name)),
                ));
            }
            if let Some(directory) =
                entrant.directory.as_ref().filter(|_| !self.directory(entrant).is_dir())
            {
                return Err(self.error(
                    directory,
                    &format!("{} is no folder", self.directory(entrant).display()),
                ));
            }
            entrant
                .player
                .get_ref()
                .parse()
                .map_err(|problem: String| self.error(&entrant.player, &problem))
        };
        entrants.iter().enumerate().map(check).collect()
    }
}

fn parse(path: &Path, text: &str) -> Result<Keys, ArenaError> {
    let mut table = DeTable::parse(text).map_err(|error| {
        complaint(path, text, error.span(), &explain_syntax(text, error.message()))
    })?;
    make_keys_plain(table.get_mut())
        .map_err(|key| complaint(path, text, Some(key.span()), "this key is there twice"))?;
    Keys::deserialize(toml::Deserializer::from(table))
        .map_err(|error| complaint(path, text, error.span(), error.message()))
}

/// Quotes the line that is wrong, which shows its key.
fn complaint(path: &Path, text: &str, span: Option<Range<usize>>, problem: &str) -> ArenaError {
    let place = span.filter(|span| span.end > 0).map(|span| {
        let number = text.as_bytes()[..span.start.min(text.len())]
            .iter()
            .filter(|&&byte| byte == b'\n')
            .count();
        format!(
            ", line {}, at {}",
            number + 1,
            excerpt(text.lines().nth(number).unwrap_or_default().trim())
        )
    });
    ArenaError::Usage(format!(
        "{}{}: {}",
        path.display(),
        place.unwrap_or_default(),
        printable(problem)
    ))
}
