//! Opens a tournament: checks its file against the store, and gives its standings.

use std::path::Path;

use tracing::warn;
use turnwire_core::{FormSetting, Wire, excerpt};
use turnwire_referee::{ArenaError, Machine, SandboxRequest, file_name};
use turnwire_store::{Store, StoredTournament, TournamentResults};

use super::builds::Builds;
use super::entries::{Entries, Source};
use super::file::TournamentFile;
use super::schedule::Shard;
use super::settings::{GameDefaults, Settings, Update};
use super::standings::Standings;
use super::storage::Storage;
use crate::run_lock::RunLock;

const ALREADY_RUNNING: &str = "this tournament is already running; --standings shows how far it is";

/// A tournament, and the store that holds its games so far.
pub struct Tournament<'a> {
    pub(super) file: &'a TournamentFile,
    pub(super) storage: Storage,
    /// What the store has of it, once it has run.
    pub(super) stored: Option<StoredTournament>,
    pub(super) defaults: GameDefaults,
    pub(super) entries: Entries<'a>,
    pub(super) settings: Settings,
    /// The names of the entrants whose games are to be played again, as the user has asked.
    pub(super) asked_redo: Vec<String>,
    /// The same, and those whose submissions have changed.
    pub(super) redo: Vec<String>,
    /// The share of the games that this run plays. By default it plays them all.
    pub(super) shard: Option<Shard>,
    _locks: Vec<RunLock>,
    /// The form in which we write to an entrant that has no `xml` key.
    pub form: FormSetting,
    /// What the flags say of the sandbox.
    pub sandbox_flags: SandboxRequest,
    /// What each game of this run records of where it was played.
    pub machine: Option<Machine>,
}

impl<'a> Tournament<'a> {
    /// Opens it for its standings. `outputs` are the folders that the command writes to.
    pub fn open_to_read<G: Wire>(
        file: &'a TournamentFile,
        storage: Storage,
        outputs: &[&Path],
    ) -> Result<Self, ArenaError> {
        let entries = Entries::find(file, outputs)?;
        Self::open(file, storage, entries, GameDefaults::of::<G>(), Vec::new())
    }

    /// Opens it to play its games or a `shard` of them, and those of the entrants in `redo` again.
    /// This keeps other runs out, and copies a league's submissions. Nothing is stored yet.
    pub fn open_to_run<G: Wire>(
        file: &'a TournamentFile,
        storage: Storage,
        outputs: &[&Path],
        redo: &[String],
        shard: Option<Shard>,
    ) -> Result<Self, ArenaError> {
        // An arena needs no lock, since it takes only the first game for each label.
        let locks = storage.path().map(|path| lock(path, file, shard)).transpose()?;
        let mut entries = Entries::find(file, outputs)?;
        let redo = entrants_to_redo(file, &entries, redo)?;
        copy_submissions(file, &mut entries, &redo, shard)?;

        let tournament = Self::open(file, storage, entries, GameDefaults::of::<G>(), redo)?;
        Ok(Self { shard, _locks: locks.unwrap_or_default(), ..tournament })
    }

    fn open(
        file: &'a TournamentFile,
        mut storage: Storage,
        entries: Entries<'a>,
        defaults: GameDefaults,
        asked_redo: Vec<String>,
    ) -> Result<Self, ArenaError> {
        let mut redo = asked_redo.clone();
        let update = Update { file, entries: &entries, defaults, redo: &mut redo };
        let (stored, settings) = read_settings(&mut storage, update)?;
        Ok(Self {
            file,
            storage,
            stored,
            defaults,
            entries,
            settings,
            asked_redo,
            redo,
            shard: None,
            _locks: Vec::new(),
            form: FormSetting::Auto,
            sandbox_flags: SandboxRequest::default(),
            machine: None,
        })
    }

    /// Reads the stored settings again, after another run has changed them.
    pub(super) fn reopen(&mut self) -> Result<(), ArenaError> {
        self.redo.clone_from(&self.asked_redo);
        let Self { file, entries, defaults, redo, .. } = self;
        let update = Update { file, entries, defaults: *defaults, redo };
        (self.stored, self.settings) = read_settings(&mut self.storage, update)?;
        Ok(())
    }

    /// The standings from the games that are stored.
    pub fn standings(&mut self) -> Result<Standings, ArenaError> {
        let results = match &self.stored {
            Some(stored) => self.storage.results(stored)?,
            None => TournamentResults::new(),
        };
        let schedule = self.settings.schedule(self.defaults.seats);
        Ok(Standings::new(self.file.name(), self.defaults.name, &schedule, &results))
    }

    /// The same, with a pseudonym for each entrant, which is the same in every run.
    pub fn standings_with_pseudonyms(&mut self) -> Result<Standings, ArenaError> {
        let Some(salt) = self.settings.pseudonym_salt else {
            return Err(self
                .file
                .error("it has no pseudonyms yet. Run it once without --standings"));
        };
        let mut standings = self.standings()?;
        standings.add_pseudonyms(&self.settings.entrant_names(), salt);
        Ok(standings)
    }

    /// The store that holds its games, unless that is an arena's.
    pub fn store(&mut self) -> Option<&mut Store> {
        match &mut self.storage {
            Storage::File(store) => Some(store),
            Storage::Arena(_) => None,
        }
    }
}

/// Keeps other runs of the tournament out of the store at `path`, except for the other shards.
fn lock(
    path: &Path,
    file: &TournamentFile,
    shard: Option<Shard>,
) -> Result<Vec<RunLock>, ArenaError> {
    let name = file_name(&file.name());
    let locks = match shard {
        None => vec![RunLock::try_acquire(path, &name)?],
        Some(shard) => vec![
            RunLock::try_share(path, &name)?,
            RunLock::try_acquire(path, &format!("{name}-{}", shard.file_name()))?,
        ],
    };
    let locks: Option<Vec<RunLock>> = locks.into_iter().collect();
    locks.ok_or_else(|| ArenaError::file(path)(ALREADY_RUNNING))
}

/// What is stored of the tournament, and its settings once the file has been applied to that.
fn read_settings(
    storage: &mut Storage,
    mut update: Update<'_>,
) -> Result<(Option<StoredTournament>, Settings), ArenaError> {
    let Update { file, entries, .. } = update;
    let stored = storage.tournament(&file.name())?;
    let earlier = stored.as_ref().map(|stored| serde_json::from_str(&stored.settings_json));
    let earlier: Option<Settings> = earlier.transpose().map_err(|error| storage.error(error))?;
    let earlier_names = earlier.as_ref().map(Settings::entrant_names).unwrap_or_default();
    entries.check_lists(file, &earlier_names)?;
    check_directories(file, entries, &earlier_names, update.redo)?;

    let settings = match earlier {
        Some(earlier) => update.later_settings(earlier),
        None => update.first_settings(),
    };
    Ok((stored, settings.map_err(|refusal| file.error(refusal))?))
}

/// The names of the entrants that the values of `--redo` mean.
fn entrants_to_redo(
    file: &TournamentFile,
    entries: &Entries<'_>,
    texts: &[String],
) -> Result<Vec<String>, ArenaError> {
    let mut names = Vec::new();
    for text in texts {
        let known_before = names.len();
        let called_so = entries.all.iter().filter(|entry| entries.is_called(&entry.name, text));
        names.extend(called_so.map(|entry| entry.name.clone()));
        if names.len() == known_before {
            let text = excerpt(text);
            return Err(file.error(format!("--redo names {text}, and no entrant is called so")));
        }
    }
    Ok(names)
}

/// Copies the submission of each of a league's entrants that has not left.
fn copy_submissions(
    file: &TournamentFile,
    entries: &mut Entries<'_>,
    redo: &[String],
    shard: Option<Shard>,
) -> Result<(), ArenaError> {
    let Some(commands) = entries.class_commands.clone() else { return Ok(()) };
    let mut builds = Builds::open(&file.folder_of_run("builds", shard))?;
    for index in 0..entries.all.len() {
        let is_playing = entries.status(&entries.all[index].name, file).is_playing();
        let entry = &mut entries.all[index];
        if is_playing && let Source::League { submission, copy } = &mut entry.source {
            let is_redone = redo.contains(&entry.name);
            *copy = Some(builds.copy(&entry.name, submission, &commands, is_redone)?);
        }
    }
    builds.remove_unused()
}

/// Checks that each entrant's folder is there. One that has played may have removed its own, which
/// must not stop the others.
fn check_directories(
    file: &TournamentFile,
    entries: &Entries<'_>,
    earlier_names: &[&str],
    redo: &[String],
) -> Result<(), ArenaError> {
    for entrant in &file.keys.entrants {
        let name = entrant.name.get_ref();
        let has_played = earlier_names.contains(&name.as_str()) && !redo.contains(name);
        match file.check_directory(entrant) {
            Err(_) if !entries.status(name, file).is_playing() => {}
            Err(error) if has_played => {
                warn!("{error}, so that entrant forfeits any games that it has left");
            }
            result => result?,
        }
    }
    Ok(())
}
