//! Opens a tournament: checks its file against the store, and gives its standings.

use std::path::Path;

use tracing::warn;
use turnwire_core::{FormSetting, Wire, excerpt};
use turnwire_referee::{ArenaError, SandboxRequest, file_name};
use turnwire_store::{Store, TournamentResults};

use super::builds::Builds;
use super::entries::{Entries, Source};
use super::file::TournamentFile;
use super::settings::{GameDefaults, Settings, Update};
use super::standings::Standings;
use crate::run_lock::RunLock;

const ALREADY_RUNNING: &str = "this tournament is already running; --standings shows how far it is";

/// A tournament, and the store that holds its games so far.
pub struct Tournament<'a> {
    pub(super) file: &'a TournamentFile,
    pub(super) store: Store,
    /// Its number in the store, once it has run.
    pub(super) id: Option<i64>,
    pub(super) defaults: GameDefaults,
    pub(super) entries: Entries<'a>,
    pub(super) settings: Settings,
    /// The names of the entrants whose games are to be played again.
    pub(super) redo: Vec<String>,
    _lock: Option<RunLock>,
    /// The form in which we write to an entrant that has no `xml` key.
    pub form: FormSetting,
    /// What the flags say of the sandbox.
    pub sandbox_flags: SandboxRequest,
}

impl<'a> Tournament<'a> {
    /// Opens it for its standings. `outputs` are the folders that the command writes to.
    pub fn open_to_read<G: Wire>(
        file: &'a TournamentFile,
        store: Store,
        outputs: &[&Path],
    ) -> Result<Self, ArenaError> {
        let entries = Entries::find(file, outputs)?;
        Self::open(file, store, entries, GameDefaults::of::<G>(), Vec::new(), None)
    }

    /// Opens it to play its games, and those of the entrants in `redo` again. This keeps other runs
    /// out, and copies a league's submissions. Nothing is stored yet.
    pub fn open_to_run<G: Wire>(
        file: &'a TournamentFile,
        store: Store,
        outputs: &[&Path],
        redo: &[String],
    ) -> Result<Self, ArenaError> {
        let lock = RunLock::try_acquire(store.path(), &file_name(&file.name()))?;
        let lock = lock.ok_or_else(|| ArenaError::file(store.path())(ALREADY_RUNNING))?;
        let mut entries = Entries::find(file, outputs)?;
        let redo = entrants_to_redo(file, &entries, redo)?;
        copy_submissions(file, &mut entries, &redo)?;
        Self::open(file, store, entries, GameDefaults::of::<G>(), redo, Some(lock))
    }

    fn open(
        file: &'a TournamentFile,
        mut store: Store,
        entries: Entries<'a>,
        defaults: GameDefaults,
        mut redo: Vec<String>,
        lock: Option<RunLock>,
    ) -> Result<Self, ArenaError> {
        let stored = store.tournament(&file.name())?;
        let earlier = stored.as_ref().map(|stored| Settings::read(stored, &store)).transpose()?;
        let earlier_names = earlier.as_ref().map(Settings::entrant_names).unwrap_or_default();
        entries.check_lists(file, &earlier_names)?;
        check_directories(file, &entries, &earlier_names, &redo)?;

        let mut update = Update { file, entries: &entries, defaults, redo: &mut redo };
        let settings = match earlier {
            Some(earlier) => update.later_settings(earlier),
            None => update.first_settings(),
        };
        Ok(Self {
            file,
            store,
            id: stored.map(|stored| stored.id),
            defaults,
            entries,
            settings: settings.map_err(|refusal| file.error(refusal))?,
            redo,
            _lock: lock,
            form: FormSetting::Auto,
            sandbox_flags: SandboxRequest::default(),
        })
    }

    /// The standings from the games that are stored.
    pub fn standings(&mut self) -> Result<Standings, ArenaError> {
        let results = match self.id {
            Some(id) => self.store.results(id)?,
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

    /// The store that holds its games.
    pub fn store(&mut self) -> &mut Store {
        &mut self.store
    }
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
) -> Result<(), ArenaError> {
    let Some(commands) = entries.class_commands.clone() else { return Ok(()) };
    let mut builds = Builds::open(&file.own_folder("builds"))?;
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
