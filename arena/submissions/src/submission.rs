//! One submission, and the clean copy in which it is built and played.

use std::fs;
use std::path::{Path, PathBuf};

use turnwire_referee::{ArenaError, PlayerSpec};

use crate::allowance::Allowance;
use crate::commands::Commands;
use crate::error::Unusable;
use crate::students::Student;
use crate::version::Fingerprint;
use crate::wrapping::find_own_folder;
use crate::{folder, zip_file};

/// What one student or one team has handed in.
#[derive(Clone, Debug)]
pub struct Submission {
    /// The name of its folder, or of its zip file without `.zip`. No other in its class has it.
    pub name: String,
    /// Who handed it in. There is at least one.
    pub students: Vec<Student>,
    /// Its folder or its file.
    pub path: PathBuf,
    /// Whether `path` may be a link. A teacher's own link may lead anywhere.
    pub(crate) may_be_link: bool,
}

/// A submission that has been copied, and is ready for its build.
#[derive(Clone, Debug)]
pub struct Prepared {
    /// The copy.
    pub directory: PathBuf,
    /// It changes when, and only when, the files or the commands do.
    pub version: String,
    /// The shell command that builds it, if it needs one.
    pub build: Option<String>,
    /// The program that plays.
    pub player: PlayerSpec,
}

impl Submission {
    /// The names of its students, as one text.
    pub fn student_names(&self) -> String {
        let names: Vec<&str> = self.students.iter().map(|student| &*student.name).collect();
        names.join(", ")
    }

    /// Whether `name` is its own, or that of one of its students.
    pub fn is_called(&self, name: &str) -> bool {
        self.name == name || self.students.iter().any(|student| student.name == name)
    }

    /// Copies or unpacks it to the new folder `target`, and reads its manifest. `own_folder` is the
    /// canonical path of our own output, which may lie inside the submission.
    ///
    /// The inner error is the submission's fault, and the outer one is ours.
    pub fn prepare(
        &self,
        for_all: &Commands,
        target: &Path,
        own_folder: &Path,
    ) -> Result<Result<Prepared, Unusable>, ArenaError> {
        let parent = target.parent().unwrap_or(target);
        let scratch = tempfile::tempdir_in(parent).map_err(ArenaError::file(parent))?;
        match self.prepare_in(scratch.path(), for_all, target, own_folder) {
            Err(error) if error.is_our_fault() => Err(ArenaError::file(target)(error)),
            result => Ok(result),
        }
    }

    fn prepare_in(
        &self,
        scratch: &Path,
        for_all: &Commands,
        target: &Path,
        own_folder: &Path,
    ) -> Result<Prepared, Unusable> {
        let allowance = &mut Allowance::for_submission();
        let copy = scratch.join("copy");
        self.copy_to(&copy, own_folder, allowance)?;
        let root = find_own_folder(&copy, &for_all.shell_commands(), scratch, allowance)?;
        folder::check_links(&root)?;

        let commands = for_all.with_manifest(&root)?;
        let build = commands.build_command().map(str::to_owned);
        let player = commands.player.ok_or(Unusable::NoPlayer)?;

        let mut version = Fingerprint::default();
        version.add(build.as_deref().unwrap_or_default());
        version.add(player.to_string());
        version.add_folder(&root)?;

        fs::rename(&root, target)?;
        Ok(Prepared { directory: target.to_owned(), version: version.to_text(), build, player })
    }

    fn copy_to(
        &self,
        copy: &Path,
        own_folder: &Path,
        allowance: &mut Allowance,
    ) -> Result<(), Unusable> {
        if self.path.is_symlink() && !self.may_be_link {
            return Err(Unusable::LinkLeadsOut(self.name.clone()));
        }
        fs::create_dir(copy)?;
        if self.path.is_dir() {
            folder::copy(&self.path.canonicalize()?, copy, own_folder, allowance)
        } else if zip_file::is_zip(&self.path) {
            zip_file::unpack(&self.path, copy, allowance)
        } else {
            Err(Unusable::UnknownFormat(folder::name_of(&self.path)))
        }
    }
}
