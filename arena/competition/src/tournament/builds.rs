//! Keeps a built copy of each of a league's submissions, so that one version is built only once.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use turnwire_referee::paths::prepare_folder;
use turnwire_referee::{ArenaError, Build, BuildFailure, RunContext, file_name};
use turnwire_submissions::{Commands, Prepared, Submission, Unusable};

/// The subfolder that holds all the copies. We remove nothing outside it.
const COPIES: &str = "submissions";
/// The ending of an empty file beside a copy, which says that its build has succeeded.
const BUILT: &str = "built";

/// The folder of copies.
pub(super) struct Builds {
    /// Its canonical path.
    folder: PathBuf,
    /// The copies that this run has made or kept.
    in_use: HashSet<PathBuf>,
}

impl Builds {
    pub fn open(folder: &Path) -> Result<Self, ArenaError> {
        prepare_folder(&folder.join(COPIES))?;
        let folder = folder.canonicalize().map_err(ArenaError::file(folder))?;
        Ok(Self { folder, in_use: HashSet::new() })
    }

    /// Copies the submission of the entrant called `name`. If that version was built before, the
    /// built copy is kept instead, unless the entrant `is_redone`.
    pub fn copy(
        &mut self,
        name: &str,
        submission: &Submission,
        commands: &Commands,
        is_redone: bool,
    ) -> Result<Result<Prepared, Unusable>, ArenaError> {
        let copies = self.folder.join(COPIES);
        let scratch = tempfile::tempdir_in(&copies).map_err(ArenaError::file(&copies))?;
        let fresh =
            match submission.prepare(commands, &scratch.path().join("copy"), &self.folder)? {
                Ok(fresh) => fresh,
                Err(unusable) => return Ok(Err(unusable)),
            };

        let directory = copies.join(format!("{}-{}", file_name(name), fresh.version));
        if is_redone || !is_built(&directory) {
            _ = fs::remove_file(directory.with_extension(BUILT));
            _ = fs::remove_dir_all(&directory);
            fs::rename(&fresh.directory, &directory).map_err(ArenaError::file(&directory))?;
        }
        self.in_use.insert(directory.clone());
        Ok(Ok(Prepared { directory, ..fresh }))
    }

    /// Removes the copies of earlier versions, and what a run that was killed has left.
    pub fn remove_unused(&self) -> Result<(), ArenaError> {
        let copies = self.folder.join(COPIES);
        for entry in fs::read_dir(&copies).map_err(ArenaError::file(&copies))?.flatten() {
            let path = entry.path();
            if !self.in_use.contains(&path.with_extension("")) {
                // What cannot be removed only takes up room.
                _ = if path.is_dir() { fs::remove_dir_all(path) } else { fs::remove_file(path) };
            }
        }
        Ok(())
    }
}

fn is_built(directory: &Path) -> bool {
    directory.is_dir() && directory.with_extension(BUILT).is_file()
}

/// Builds a copy, unless it is built already or needs no build.
pub(super) async fn build(
    name: &str,
    copy: &Prepared,
    time_limit: Duration,
    context: &RunContext,
) -> Result<Result<(), BuildFailure>, ArenaError> {
    let directory = &copy.directory;
    let Some(command) = copy.build.as_deref().filter(|_| !is_built(directory)) else {
        return Ok(Ok(()));
    };
    let outcome = context.build(&Build { name, directory, command, time_limit }).await?;
    if outcome.is_ok() {
        let mark = directory.with_extension(BUILT);
        fs::write(&mark, "").map_err(ArenaError::file(&mark))?;
    }
    Ok(outcome)
}
