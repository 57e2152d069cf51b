//! Reads and checks a tournament file, and words the errors that point into it.

use std::fmt::Display;
use std::fs;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::time::Duration;

use toml::Spanned;
use turnwire_core::{excerpt, expand_home, parse_limit, printable, read_text};
use turnwire_referee::{ArenaError, PlayerSpec};

use super::keys::{EntrantKeys, TournamentKeys};

const MAX_FILE_BYTES: u64 = 1 << 20;
const MAX_ENTRANTS: usize = 500;
/// The most games if every pair of entrants meets. The whole schedule is held in memory.
const MAX_GAMES: u64 = 5_000_000;
const MAX_NAME_CHARACTERS: usize = 100;

/// A tournament file that has passed every check that does not depend on its game.
pub struct TournamentFile {
    pub(super) path: PathBuf,
    text: String,
    pub(super) keys: TournamentKeys,
    /// The parsed `player` key of each entrant.
    pub(super) players: Vec<PlayerSpec>,
}

impl TournamentFile {
    /// Reads the file at `path`. An error names the line and the key.
    pub fn read(path: &Path) -> Result<Self, ArenaError> {
        let text = read_file(path)?;
        let keys = TournamentKeys::parse(&text)
            .map_err(|error| error_in_text(path, &text, error.span, &error.message))?;

        let mut file = Self { path: path.to_owned(), text, keys, players: Vec::new() };
        file.check_size()?;
        file.players = file.check_entrants()?;
        Ok(file)
    }

    /// The value of its `game` key.
    pub fn game(&self) -> &str {
        self.keys.game.get_ref().trim()
    }

    /// The error for a `game` that is none of `known`.
    pub fn unknown_game(&self, known: &[&str]) -> ArenaError {
        self.error_at(&self.keys.game, format!("the games are {}", known.join(", ")))
    }

    /// The folder that its relative paths start from.
    pub fn folder(&self) -> &Path {
        match self.path.parent() {
            Some(folder) if !folder.as_os_str().is_empty() => folder,
            _ => Path::new("."),
        }
    }

    /// The tournament's name: its `name` key, or else the name of the file.
    pub fn name(&self) -> String {
        match &self.keys.name {
            Some(name) => name.0.clone(),
            None => self.path.file_stem().unwrap_or_default().to_string_lossy().into_owned(),
        }
    }

    /// The folder in which an entrant's program runs.
    pub(super) fn working_directory(&self, entrant: &EntrantKeys) -> PathBuf {
        match &entrant.directory {
            Some(directory) => self.resolve(directory.get_ref()),
            None => self.folder().to_owned(),
        }
    }

    /// Where a path that is written in the file leads.
    pub(super) fn resolve(&self, path: &Path) -> PathBuf {
        match expand_home(path, std::env::home_dir()) {
            Ok(expanded) => self.folder().join(expanded),
            // With no home folder, the `~` stays, and the path is refused as one that is missing.
            Err(_) => self.folder().join(path),
        }
    }

    /// How long a player may take to reply, or `None` if there is no limit.
    pub(super) fn reply_limit(&self, default: Duration) -> Result<Option<Duration>, ArenaError> {
        let Some(limit) = &self.keys.reply_limit else { return Ok(Some(default)) };
        parse_limit(&limit.get_ref().0).map_err(|problem| self.error_at(limit, problem))
    }

    /// An error about the file as a whole.
    pub(super) fn error(&self, problem: impl Display) -> ArenaError {
        error_in_file(&self.path, &problem)
    }

    /// An error that quotes the line on which `value` is.
    pub(super) fn error_at<T>(&self, value: &Spanned<T>, problem: impl Display) -> ArenaError {
        error_in_text(&self.path, &self.text, Some(value.span()), &problem.to_string())
    }

    /// Checks the number of entrants and the number of games.
    fn check_size(&self) -> Result<(), ArenaError> {
        let entrants = self.keys.entrants.len();
        if !(2..=MAX_ENTRANTS).contains(&entrants) {
            return Err(self.error(format!(
                "a tournament has 2 to {MAX_ENTRANTS} [[entrant]] tables, and this has {entrants}"
            )));
        }

        let pairs = entrants * (entrants - 1) / 2;
        let max_games = MAX_GAMES / pairs as u64;
        if let Some(games) = &self.keys.games
            && !(1..=max_games).contains(&games.get_ref().0)
        {
            let problem = format!("with so many entrants, a table plays 1 to {max_games} games");
            return Err(self.error_at(games, problem));
        }
        Ok(())
    }

    /// Checks each entrant, and returns their players.
    fn check_entrants(&self) -> Result<Vec<PlayerSpec>, ArenaError> {
        let mut players = Vec::new();
        for (index, entrant) in self.keys.entrants.iter().enumerate() {
            self.check_name(entrant, &self.keys.entrants[..index])?;
            let player = entrant.player.get_ref().parse::<PlayerSpec>();
            players.push(player.map_err(|problem| self.error_at(&entrant.player, problem))?);
        }
        Ok(players)
    }

    fn check_name(&self, entrant: &EntrantKeys, earlier: &[EntrantKeys]) -> Result<(), ArenaError> {
        let name = entrant.name.get_ref();
        if name.trim().is_empty() || name.chars().count() > MAX_NAME_CHARACTERS {
            let problem = format!("a name has 1 to {MAX_NAME_CHARACTERS} characters");
            return Err(self.error_at(&entrant.name, problem));
        }
        if earlier.iter().any(|other| other.name.get_ref().trim() == name.trim()) {
            let problem = format!("an earlier entrant is called {} too", excerpt(name));
            return Err(self.error_at(&entrant.name, problem));
        }
        Ok(())
    }

    /// Checks that the folder which an entrant names is there.
    pub(super) fn check_directory(&self, entrant: &EntrantKeys) -> Result<(), ArenaError> {
        let Some(directory) = &entrant.directory else { return Ok(()) };
        let path = self.working_directory(entrant);
        if !path.is_dir() {
            return Err(self.error_at(directory, format!("{} is no folder", path.display())));
        }
        Ok(())
    }
}

fn read_file(path: &Path) -> Result<String, ArenaError> {
    if fs::metadata(path).is_ok_and(|metadata| metadata.len() > MAX_FILE_BYTES) {
        return Err(error_in_file(path, &"the file is larger than the limit of 1 MiB"));
    }
    let bytes = fs::read(path).map_err(|error| error_in_file(path, &error))?;
    read_text(&bytes).map_err(|error| error_in_file(path, &error))
}

fn error_in_file(path: &Path, problem: &dyn Display) -> ArenaError {
    ArenaError::Usage(format!("{}: {problem}", path.display()))
}

/// An error that quotes the line on which `span` starts. That line shows which key is wrong.
fn error_in_text(path: &Path, text: &str, span: Option<Range<usize>>, problem: &str) -> ArenaError {
    let location = match span {
        // A key that is missing from the top of the file has the span 0..0, and no line.
        Some(span) if span.end > 0 => {
            let bytes_before = text.bytes().take(span.start);
            let line_index = bytes_before.filter(|&byte| byte == b'\n').count();
            let line = text.lines().nth(line_index).unwrap_or_default();
            format!(", line {}, at {}", line_index + 1, excerpt(line.trim()))
        }
        _ => String::new(),
    };
    ArenaError::Usage(format!("{}{location}: {}", path.display(), printable(problem)))
}
