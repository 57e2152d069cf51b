//! Reads and checks a tournament file.

use std::fmt::Display;
use std::path::{Path, PathBuf};
use std::time::Duration;

use toml::Spanned;
use turnwire_core::{Refereed, excerpt, expand_home, parse_limit};
use turnwire_referee::toml_file::TomlFile;
use turnwire_referee::{ArenaError, Openings, PlayerSpec, SandboxRequest, file_name};

use super::format::Format;
use super::keys::{EntrantKeys, TournamentKeys};
use super::schedule::Shard;

pub(super) const MAX_ENTRANTS: usize = 500;
/// The most games if every pair of entrants meets. The whole schedule is held in memory.
pub(super) const MAX_GAMES: u64 = 5_000_000;
pub(super) const MAX_ROUNDS: u32 = 100;
pub(super) const MAX_NAME_CHARACTERS: usize = 100;

/// A tournament file that has passed every check that needs nothing but its text.
pub struct TournamentFile {
    pub(super) path: PathBuf,
    toml: TomlFile,
    pub(super) keys: TournamentKeys,
    /// The parsed `player` key of each entrant.
    pub(super) players: Vec<PlayerSpec>,
    /// Where the logs and the builds go, if not beside the file.
    pub work_folder: Option<PathBuf>,
}

impl TournamentFile {
    /// Reads the file at `path`. An error names the line and the key.
    pub fn read(path: &Path) -> Result<Self, ArenaError> {
        Self::parse(path, TomlFile::read(path, path.display())?)
    }

    pub(super) fn parse(path: &Path, toml: TomlFile) -> Result<Self, ArenaError> {
        let keys = toml.parse()?;
        let path = path.to_owned();
        let mut file = Self { path, toml, keys, players: Vec::new(), work_folder: None };
        file.check_entrant_tables()?;
        file.check_format_keys()?;
        file.check_points()?;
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

    /// Checks that its games can be split into this many `shards`.
    pub fn check_can_split(&self, shards: u32) -> Result<(), ArenaError> {
        let format = self.keys.format.0;
        if shards > 1 && format.has_rounds() {
            return Err(self.error(format!(
                "format = \"{format}\" cannot be split into shards, since each of its rounds waits \
                 for the results of the one before. Only round-robin and gauntlet can"
            )));
        }
        Ok(())
    }

    /// Whether any entrant is a service or a program that someone else has started.
    pub fn has_remote_player(&self) -> bool {
        self.players.iter().any(PlayerSpec::is_started_by_others)
    }

    /// The sandbox that its keys ask for.
    pub fn sandbox(&self) -> SandboxRequest {
        let keys = &self.keys;
        SandboxRequest {
            is_on: keys.sandbox.map(|switch| switch.0),
            memory: keys.memory_limit.map(|size| size.0),
            processes: keys.process_limit.map(|count| count.0),
            cores: keys.core_limit.map(|count| count.0),
            disk: keys.disk_limit.map(|size| size.0),
            read_only: keys.read_only.iter().map(|path| self.resolve(path)).collect(),
            hidden: vec![self.path.clone()],
        }
    }

    /// A folder of ours, such as `NAME-logs`.
    pub(super) fn own_folder(&self, purpose: &str) -> PathBuf {
        let parent = self.work_folder.as_deref().unwrap_or(self.folder());
        parent.join(format!("{}-{purpose}", file_name(&self.name())))
    }

    /// The same, or the part of it that only this `shard` writes to.
    pub(super) fn folder_of_run(&self, purpose: &str, shard: Option<Shard>) -> PathBuf {
        let mut folder = self.own_folder(purpose);
        folder.extend(shard.map(Shard::file_name));
        folder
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

    /// The openings that it names, if any.
    pub(super) fn openings<G: Refereed>(&self) -> Result<Option<Openings>, ArenaError> {
        let Some(key) = &self.keys.openings else { return Ok(None) };
        let openings = key.get_ref().0.load::<G>(self.folder());
        openings.map(Some).map_err(|problem| self.error_at(key, problem))
    }

    /// An error about the file as a whole.
    pub(super) fn error(&self, problem: impl Display) -> ArenaError {
        self.toml.error(problem)
    }

    /// An error that quotes the line on which `value` is.
    pub(super) fn error_at<T>(&self, value: &Spanned<T>, problem: impl Display) -> ArenaError {
        self.toml.error_at(value, problem)
    }

    fn check_entrant_tables(&self) -> Result<(), ArenaError> {
        let tables = self.keys.entrants.len();
        let is_league = self.keys.submissions.is_some();
        if tables > MAX_ENTRANTS || (tables < 2 && !is_league) {
            return Err(self.error(format!(
                "a tournament has 2 to {MAX_ENTRANTS} [[entrant]] tables, and this has {tables}"
            )));
        }
        self.check_size(tables)
    }

    /// Checks that the schedule of so many `entrants` is not too long.
    pub(super) fn check_size(&self, entrants: usize) -> Result<(), ArenaError> {
        if entrants > MAX_ENTRANTS {
            let problem = format!("a tournament has up to {MAX_ENTRANTS} entrants, not {entrants}");
            return Err(self.error(problem));
        }

        let rounds = self.keys.rounds.as_ref().map_or(0, |rounds| rounds.get_ref().0);
        let opponents = entrants.saturating_sub(1).max(rounds.min(MAX_ROUNDS) as usize);
        let pairs = (entrants * opponents / 2).max(1);
        let max_games = MAX_GAMES / pairs as u64;
        if let Some(games) = &self.keys.games
            && !(1..=max_games).contains(&games.get_ref().0)
        {
            let problem = format!("with so many entrants, a table plays 1 to {max_games} games");
            return Err(self.error_at(games, problem));
        }
        Ok(())
    }

    /// Checks the keys that only one format has.
    fn check_format_keys(&self) -> Result<(), ArenaError> {
        let TournamentKeys { format, rounds, pools, advance, .. } = &self.keys;
        if let Some(rounds) = rounds {
            if format.0 != Format::Swiss {
                return Err(self.error_at(rounds, "this key needs format = \"swiss\""));
            }
            if !(1..=MAX_ROUNDS).contains(&rounds.get_ref().0) {
                return Err(self.error_at(rounds, format!("there are 1 to {MAX_ROUNDS} rounds")));
            }
        }
        for (key, least) in [(pools, 2), (advance, 1)] {
            let Some(count) = key else { continue };
            if format.0 != Format::Pools {
                return Err(self.error_at(count, "this key needs format = \"groups\""));
            }
            if !(least..=MAX_ENTRANTS).contains(&count.get_ref().0) {
                return Err(self.error_at(count, format!("this is from {least} to {MAX_ENTRANTS}")));
            }
        }
        Ok(())
    }

    fn check_points(&self) -> Result<(), ArenaError> {
        let Some(keys) = &self.keys.points else { return Ok(()) };
        keys.get_ref().to_points().check().map_err(|problem| self.error_at(keys, problem))
    }

    /// Checks each entrant, and returns their players.
    fn check_entrants(&self) -> Result<Vec<PlayerSpec>, ArenaError> {
        let mut players = Vec::new();
        for (index, entrant) in self.keys.entrants.iter().enumerate() {
            self.check_name(entrant, &self.keys.entrants[..index])?;
            let player = entrant.player.get_ref().parse::<PlayerSpec>();
            let mut player = player.map_err(|problem| self.error_at(&entrant.player, problem))?;
            if let PlayerSpec::Engine(engine) = &mut player
                && let Some(weights) = &mut engine.options.weights
            {
                *weights = self.resolve(weights);
            }
            if let PlayerSpec::Grpc(address) = &mut player {
                for path in address.files_mut() {
                    *path = self.resolve(path);
                }
            }
            players.push(player);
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
