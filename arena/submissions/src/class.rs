//! Lists the submissions in the folder of a class.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use tracing::warn;
use turnwire_core::excerpt;
use turnwire_referee::ArenaError;

use crate::allowance::Allowance;
use crate::folder::{is_real_folder, name_of, visible_entries};
use crate::students::{
    CLASSROOM_ROSTER, CLASSROOM_SUFFIX, GRADESCOPE_METADATA, MOODLE_MARK, Roster, Student,
};
use crate::submission::Submission;
use crate::zip_file::{is_zip, unpack};

/// A file of one of these kinds is surely meant as a submission, though we cannot open it.
const OTHER_ARCHIVES: [&str; 7] = ["7z", "bz2", "gz", "rar", "tar", "tgz", "xz"];

/// The subfolder of a folder of marks, for all that a teacher need not look at.
pub const GRADING_STATE: &str = ".turnwire";

/// The submissions of a class, in the order of their names.
pub struct Class {
    /// Each folder or archive in the class's folder.
    pub submissions: Vec<Submission>,
    /// The other files there.
    other_files: Vec<String>,
}

impl Class {
    /// Lists the submissions in `folder`, but for folders of marks and what `is_left_out` picks.
    pub fn in_folder(
        folder: &Path,
        is_left_out: &dyn Fn(&Path) -> bool,
    ) -> Result<Self, ArenaError> {
        let folder = folder.canonicalize().map_err(|error| unreadable(folder, &error))?;
        match list(&folder, is_left_out)?.as_slice() {
            [only] if is_export(only) => Self::read(only, is_left_out),
            _ => Self::read(&folder, is_left_out),
        }
    }

    /// Unpacks a zip file of submissions into the new folder `target`, and lists them there.
    pub fn in_zip(zip: &Path, target: &Path) -> Result<Self, ArenaError> {
        fs::create_dir(target).map_err(ArenaError::file(target))?;
        unpack(zip, target, &mut Allowance::for_class())
            .map_err(|error| unreadable(zip, &error))?;

        let is_left_out = &|_: &Path| false;
        let mut class = match list(target, is_left_out)?.as_slice() {
            [only] if is_real_folder(only) && !name_of(only).contains(MOODLE_MARK) => {
                Self::read(only, is_left_out)?
            }
            _ => Self::read(target, is_left_out)?,
        };
        for submission in &mut class.submissions {
            submission.may_be_link = false;
        }
        Ok(class)
    }

    /// The class whose only submission is the folder or the zip file at `path`.
    pub fn of_one(path: &Path) -> Result<Self, ArenaError> {
        let path = path.canonicalize().map_err(|error| unreadable(path, &error))?;
        let name = name_without_zip(&path);
        let students = vec![Student { name: name.clone(), id: String::new() }];
        let submission = Submission { name, students, path, may_be_link: true };
        Ok(Self { submissions: vec![submission], other_files: Vec::new() })
    }

    /// Says so if the folder has files that are no submissions.
    pub fn warn_of_other_files(&self) {
        if let Some(first) = self.other_files.first() {
            let count = self.other_files.len();
            warn!("files that are not zip files are left out: {count}, such as {}", excerpt(first));
        }
    }

    fn read(folder: &Path, is_left_out: &dyn Fn(&Path) -> bool) -> Result<Self, ArenaError> {
        let roster = Roster::read(folder)?;
        let paths = list(folder, is_left_out)?;
        let file_names: HashSet<String> = paths.iter().map(|path| name_of(path)).collect();

        let mut class = Self { submissions: Vec::new(), other_files: Vec::new() };
        let mut names = HashSet::new();
        for path in paths {
            let file_name = name_of(&path);
            if is_platforms_own(&file_name) {
                continue;
            }
            if !is_submission(&path) {
                class.other_files.push(file_name);
                continue;
            }

            // Beside `ada`, the submission `ada.zip` keeps its ending.
            let short_name = name_without_zip(&path);
            let students = roster.students(&short_name);
            let mut name = if file_names.contains(&short_name) { file_name } else { short_name };
            while !names.insert(name.to_lowercase()) {
                name.push('+');
            }
            class.submissions.push(Submission { name, students, path, may_be_link: true });
        }
        Ok(class)
    }
}

fn list(folder: &Path, is_left_out: &dyn Fn(&Path) -> bool) -> Result<Vec<PathBuf>, ArenaError> {
    let mut paths = visible_entries(folder).map_err(|error| unreadable(folder, &error))?;
    paths.retain(|path| !is_left_out(path) && !is_marks_folder(path));
    Ok(paths)
}

fn is_marks_folder(path: &Path) -> bool {
    path.join(GRADING_STATE).join("lock").is_file()
}

fn unreadable(path: &Path, cause: &dyn std::error::Error) -> ArenaError {
    ArenaError::Usage(format!("{}: {cause}", path.display()))
}

/// Whether `folder` is the one that a platform wraps a whole class in.
fn is_export(folder: &Path) -> bool {
    let Ok(entries) = visible_entries(folder) else { return false };
    let name = name_of(folder);
    let has_moodle_folders = entries.iter().any(|entry| name_of(entry).contains(MOODLE_MARK));
    let has_metadata = folder.join(GRADESCOPE_METADATA).is_file();
    has_moodle_folders
        || has_metadata
        || name.ends_with("_export")
        || name.ends_with(CLASSROOM_SUFFIX)
}

/// Whether this is a list of students, or the text or the comments that Moodle keeps beside files.
fn is_platforms_own(file_name: &str) -> bool {
    let moodle_kind = file_name.split_once(MOODLE_MARK).map(|(_, kind)| kind);
    [GRADESCOPE_METADATA, CLASSROOM_ROSTER].contains(&file_name)
        || moodle_kind.is_some_and(|kind| !kind.starts_with("file"))
}

fn is_submission(path: &Path) -> bool {
    let extension = path.extension().unwrap_or_default();
    let is_other_archive = OTHER_ARCHIVES.iter().any(|other| extension.eq_ignore_ascii_case(other));
    path.is_dir() || is_zip(path) || is_other_archive || name_of(path).contains(MOODLE_MARK)
}

fn name_without_zip(path: &Path) -> String {
    if is_zip(path) { name_of(&path.with_extension("")) } else { name_of(path) }
}
