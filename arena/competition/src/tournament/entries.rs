//! Lists who is entered for this run: the `[[entrant]]` tables, and the submissions of a league.

use std::path::{Path, PathBuf};

use toml::Spanned;
use turnwire_core::excerpt;
use turnwire_referee::toml_file::Parsed;
use turnwire_referee::{ArenaError, PlayerSpec};
use turnwire_submissions::{Commands, Fingerprint, Prepared, Submission, Unusable};

use super::file::TournamentFile;
use super::keys::EntrantKeys;
use super::league::League;
use super::schedule::Status;

/// All that the file enters.
pub(super) struct Entries<'a> {
    pub all: Vec<Entry<'a>>,
    /// The commands for a league's submissions.
    pub class_commands: Option<Commands>,
    /// Where a league's submissions are, which no program may see.
    pub class_paths: Vec<PathBuf>,
}

/// One entrant, as the file has it now.
pub(super) struct Entry<'a> {
    pub name: String,
    pub source: Source<'a>,
}

/// Where an entrant comes from.
pub(super) enum Source<'a> {
    /// An `[[entrant]]` table.
    Table { keys: &'a EntrantKeys, player: &'a PlayerSpec },
    /// A league's folder. It has no `copy` if it has left, or if no game is to be played.
    League { submission: Box<Submission>, copy: Option<Result<Prepared, Unusable>> },
}

impl<'a> Entries<'a> {
    /// `outputs` are the folders that the command writes to.
    pub fn find(file: &'a TournamentFile, outputs: &[&Path]) -> Result<Self, ArenaError> {
        let mut entries = Self { all: Vec::new(), class_commands: None, class_paths: Vec::new() };
        for (keys, player) in file.keys.entrants.iter().zip(&file.players) {
            let name = keys.name.get_ref().clone();
            entries.all.push(Entry { name, source: Source::Table { keys, player } });
        }
        if let Some(keys) = &file.keys.submissions {
            entries.add_league(League::find(file, keys, outputs)?, file);
        }
        file.check_size(entries.all.len())?;
        Ok(entries)
    }

    fn add_league(&mut self, league: League, file: &TournamentFile) {
        // The other entrants may run in the file's own folder, so that one cannot be hidden whole.
        let is_beside_file = league.folder.canonicalize().ok() == file.folder().canonicalize().ok();
        if !is_beside_file {
            self.class_paths.push(league.folder);
        }
        self.class_commands = Some(league.commands);
        for (name, submission) in league.submissions {
            if is_beside_file || submission.path.is_symlink() {
                self.class_paths.push(submission.path.clone());
            }
            self.all.push(Entry {
                name,
                source: Source::League { submission: Box::new(submission), copy: None },
            });
        }
    }

    pub fn get(&self, name: &str) -> Option<&Entry<'a>> {
        self.all.iter().find(|entry| entry.name == name)
    }

    /// Whether the file withdraws or disqualifies the entrant with this `name`.
    pub fn status(&self, name: &str, file: &TournamentFile) -> Status {
        let is_in = |list: &[Spanned<Parsed<String>>]| {
            list.iter().any(|listed| self.is_called(name, &listed.get_ref().0))
        };
        if is_in(&file.keys.disqualified) {
            Status::Disqualified
        } else if is_in(&file.keys.withdrawn) {
            Status::Withdrawn
        } else {
            Status::Playing
        }
    }

    /// Whether a user who writes `text` means the entrant with this `name`. A submission may also
    /// be called by its folder, or by one of its students.
    pub fn is_called(&self, name: &str, text: &str) -> bool {
        let text = text.trim();
        if name.trim() == text {
            return true;
        }
        // A student who names a folder after a rival must not share that rival's fate, or cause it.
        let is_another_entrants_name = self.get(text).is_some();
        match self.get(name).map(|entry| &entry.source) {
            Some(Source::League { submission, .. }) => {
                submission.is_called(text) && !is_another_entrants_name
            }
            _ => false,
        }
    }

    /// Checks that `withdrawn` and `disqualified` name only entrants, of this run or an earlier one.
    pub fn check_lists(&self, file: &TournamentFile, earlier: &[&str]) -> Result<(), ArenaError> {
        let names = self.all.iter().map(|entry| entry.name.as_str()).chain(earlier.iter().copied());
        for listed in file.keys.withdrawn.iter().chain(&file.keys.disqualified) {
            let text = &listed.get_ref().0;
            if !names.clone().any(|name| self.is_called(name, text)) {
                return Err(
                    file.error_at(listed, format!("no entrant is called {}", excerpt(text)))
                );
            }
        }
        Ok(())
    }
}

impl Entry<'_> {
    /// The version of its submission, if that has been copied. One that is unusable has a version
    /// too, which changes when the cause does.
    pub fn version(&self) -> Option<String> {
        let Source::League { copy: Some(copy), .. } = &self.source else { return None };
        match copy {
            Ok(prepared) => Some(prepared.version.clone()),
            Err(unusable) => {
                let mut version = Fingerprint::default();
                version.add(unusable.to_string());
                Some(version.to_text())
            }
        }
    }
}
