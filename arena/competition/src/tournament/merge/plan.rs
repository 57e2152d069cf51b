//! Checks that some stores hold the same tournaments, and finds each one's newest settings.

use std::collections::BTreeMap;
use std::path::Path;

use turnwire_core::excerpt;
use turnwire_referee::{ArenaError, file_name};
use turnwire_store::{SettingsChange, Store, StoredTournament};

use super::games::{MergeReport, Part, copy_games};
use super::source::MergeSource;
use crate::run_lock::RunLock;
use crate::tournament::begin::CHANGED_MEANWHILE;
use crate::tournament::settings::{SettingsVersion, with_pseudonyms_of};
use crate::tournament::storage::Storage;

/// The tournaments of one store, by name.
struct Contents<'a> {
    source: &'a MergeSource,
    tournaments: BTreeMap<String, Tournament>,
}

struct Tournament {
    stored: StoredTournament,
    version: SettingsVersion,
}

/// Copies the games of the `sources` into the store at `target`, unless it has them. All must hold
/// the same tournaments, or the one that `only` names. Nothing is written if they do not agree.
pub fn merge(
    sources: &[MergeSource],
    target: &Path,
    only: Option<&str>,
) -> Result<Vec<MergeReport>, ArenaError> {
    // A pattern such as `*.db` matches the target too, the second time.
    let others = sources.iter().filter(|source| !source.is_file(target));
    let inputs: Vec<Contents<'_>> =
        others.map(|source| Contents::read(source, only)).collect::<Result<_, _>>()?;
    let target_source = MergeSource::File(target.to_owned());
    let existing = target.is_file().then(|| Contents::read(&target_source, only)).transpose()?;
    let existing = existing.filter(|contents| !contents.tournaments.is_empty());

    let all: Vec<&Contents<'_>> = existing.iter().chain(&inputs).collect();
    let mut newest = Vec::new();
    for name in common_names(&all, only)? {
        newest.push(newest_settings(&all, name)?);
    }

    let mut store = Store::open_for_writing(target)?;
    let mut reports = Vec::new();
    for tournament in newest {
        let name = &tournament.stored.name;
        let lock = RunLock::try_acquire(target, &file_name(name))?;
        let _lock =
            lock.ok_or_else(|| ArenaError::file(target)("the tournament is running there"))?;

        let previous = existing.as_ref().map(|contents| &contents.tournaments[name]);
        let stored = save_settings(&mut store, tournament, previous)?;
        let parts: Vec<Part<'_>> = inputs.iter().map(|input| input.part_of(tournament)).collect();
        reports.push(copy_games(&parts, &mut store, &stored)?);
    }
    Ok(reports)
}

impl<'a> Contents<'a> {
    fn read(source: &'a MergeSource, only: Option<&str>) -> Result<Self, ArenaError> {
        let mut storage: Storage = source.open()?;
        let mut tournaments = BTreeMap::new();
        for stored in storage.tournaments()? {
            if only.is_none_or(|name| name == stored.name) {
                let version = SettingsVersion::parse(&stored.settings_json);
                let version = version.map_err(|error| storage.error(error))?;
                tournaments.insert(stored.name.clone(), Tournament { stored, version });
            }
        }
        Ok(Self { source, tournaments })
    }

    fn part_of(&self, newest: &Tournament) -> Part<'_> {
        let own = &self.tournaments[&newest.stored.name];
        let outdated_players = own.version.resubmitted(&newest.version);
        Part { source: self.source, tournament: &own.stored, outdated_players }
    }

    fn describe(&self) -> String {
        let names: Vec<String> = self.tournaments.keys().map(excerpt).collect();
        format!("{} has {}", self.source, names.join(" and "))
    }
}

/// The names of the tournaments, which must be the same in `all` the stores.
fn common_names<'a>(
    all: &[&'a Contents<'_>],
    only: Option<&str>,
) -> Result<Vec<&'a str>, ArenaError> {
    if let Some(empty) = all.iter().find(|contents| contents.tournaments.is_empty()) {
        let which = only.map(|name| format!(" called {}", excerpt(name))).unwrap_or_default();
        return Err(ArenaError::Usage(format!("{} has no tournament{which}", empty.source)));
    }
    let Some(first) = all.first() else {
        return Err(ArenaError::Usage("there is no other store to take games from".to_owned()));
    };

    match all.iter().find(|other| !other.tournaments.keys().eq(first.tournaments.keys())) {
        None => Ok(first.tournaments.keys().map(String::as_str).collect()),
        Some(other) => Err(ArenaError::Usage(format!(
            "the stores have different tournaments: {}, and {}. --tournament NAME merges just one",
            first.describe(),
            other.describe()
        ))),
    }
}

/// The settings that have been changed most often. All the others must be the same, or earlier ones.
fn newest_settings<'a>(all: &[&'a Contents<'_>], name: &str) -> Result<&'a Tournament, ArenaError> {
    let changes = |contents: &Contents<'_>| contents.tournaments[name].version.changes();
    let later_of = |best, next| if changes(next) > changes(best) { next } else { best };
    let newest_store = all.iter().copied().fold(all[0], later_of);
    let newest = &newest_store.tournaments[name];

    for other in all {
        let version = &other.tournaments[name].version;
        if !newest.version.follows(version) {
            return Err(ArenaError::Usage(format!(
                "{} and {} have different settings for the tournament {}: {}",
                newest_store.source,
                other.source,
                excerpt(name),
                newest.version.describe_difference(version)
            )));
        }
    }
    Ok(newest)
}

/// Gives the target the `newest` settings, in place of its `previous` ones.
fn save_settings(
    target: &mut Store,
    newest: &Tournament,
    previous: Option<&Tournament>,
) -> Result<StoredTournament, ArenaError> {
    let name = newest.stored.name.clone();
    let mut settings_json = newest.stored.settings_json.clone();
    let mut players_to_redo = Vec::new();
    if let Some(previous) = previous {
        if previous.version.changes() == newest.version.changes() {
            return Ok(previous.stored.clone());
        }
        settings_json = with_pseudonyms_of(&settings_json, &previous.stored.settings_json)
            .map_err(ArenaError::file(target.path()))?;
        players_to_redo = previous.version.resubmitted(&newest.version);
    }

    let id = target.save_tournament(&SettingsChange {
        name: &name,
        previous_json: previous.map(|previous| previous.stored.settings_json.as_str()),
        settings_json: &settings_json,
        players_to_redo: &players_to_redo,
    })?;
    let id = id.ok_or_else(|| ArenaError::file(target.path())(CHANGED_MEANWHILE))?;
    Ok(StoredTournament { id, name, settings_json })
}
