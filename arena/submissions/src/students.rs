//! Finds out who handed in each submission, from what the course's platform has exported.

use std::collections::HashMap;
use std::fs;
use std::path::Path;

use serde::Deserialize;
use turnwire_core::read_text;
use turnwire_referee::ArenaError;
use yaml_rust2::Yaml;

use crate::folder::name_of;
use crate::yaml;

pub(crate) const GRADESCOPE_METADATA: &str = "submission_metadata.yml";
pub(crate) const CLASSROOM_ROSTER: &str = "classroom_roster.csv";
/// `gh classroom clone` puts the repositories `ASSIGNMENT-USER` in `ASSIGNMENT-submissions`.
pub(crate) const CLASSROOM_SUFFIX: &str = "-submissions";
/// Moodle calls a folder `NAME_ID_assignsubmission_KIND_`.
pub(crate) const MOODLE_MARK: &str = "_assignsubmission_";

/// Someone who gets a mark.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Student {
    /// The student's name, or else the name of the submission.
    pub name: String,
    /// The id that the platform gives the student. Empty if the export has none.
    pub id: String,
}

/// What the folder of a class says of its students.
pub(crate) struct Roster {
    /// From Gradescope.
    by_submission: HashMap<String, Vec<Student>>,
    /// From GitHub Classroom, by the user's name in lowercase.
    by_github_user: HashMap<String, Student>,
    /// How the name of each of GitHub Classroom's repositories begins.
    repository_prefix: Option<String>,
}

#[derive(Deserialize)]
struct ClassroomRow {
    identifier: String,
    github_username: String,
    #[serde(default)]
    name: String,
}

impl Roster {
    pub fn read(class_folder: &Path) -> Result<Self, ArenaError> {
        let folder_name = name_of(class_folder);
        let assignment = folder_name.strip_suffix(CLASSROOM_SUFFIX);
        Ok(Self {
            by_submission: read_gradescope_metadata(&class_folder.join(GRADESCOPE_METADATA))?,
            by_github_user: read_classroom_roster(&class_folder.join(CLASSROOM_ROSTER))?,
            repository_prefix: assignment.map(|assignment| format!("{assignment}-")),
        })
    }

    /// The students of the submission with this name. There is at least one.
    pub fn students(&self, submission: &str) -> Vec<Student> {
        if let Some(students) = self.by_submission.get(submission) {
            return students.clone();
        }
        let unknown = || Student { name: submission.to_owned(), id: String::new() };
        let student = moodle_student(submission).or_else(|| self.github_student(submission));
        vec![student.unwrap_or_else(unknown)]
    }

    fn github_student(&self, repository: &str) -> Option<Student> {
        let listed = |user: &str| self.by_github_user.get(&user.to_lowercase()).cloned();
        if let Some(prefix) = &self.repository_prefix
            && let Some(user) = repository.strip_prefix(prefix)
        {
            let unlisted = Student { name: user.to_owned(), id: user.to_owned() };
            return Some(listed(user).unwrap_or(unlisted));
        }
        // The user's name may have dashes too, so the longest ending that is a user counts.
        let endings = repository.match_indices('-').map(|(dash, _)| &repository[dash + 1..]);
        std::iter::once(repository).chain(endings).find_map(listed)
    }
}

fn moodle_student(submission: &str) -> Option<Student> {
    let (name_and_id, _kind) = submission.split_once(MOODLE_MARK)?;
    let (name, id) = match name_and_id.rsplit_once('_') {
        Some((name, id)) if id.parse::<u64>().is_ok() => (name, id),
        _ => (name_and_id, ""),
    };
    Some(Student { name: name.to_owned(), id: id.to_owned() })
}

/// The text of a file, which is empty if there is no such file.
fn read_if_there(path: &Path) -> Result<String, ArenaError> {
    if !path.is_file() {
        return Ok(String::new());
    }
    let bytes = fs::read(path).map_err(ArenaError::file(path))?;
    read_text(&bytes).map_err(ArenaError::file(path))
}

/// Ruby writes this file, so its keys begin with a colon.
fn read_gradescope_metadata(path: &Path) -> Result<HashMap<String, Vec<Student>>, ArenaError> {
    let documents = yaml::load(&read_if_there(path)?).map_err(ArenaError::file(path))?;

    let mut by_submission = HashMap::new();
    for (submission, facts) in documents.iter().filter_map(Yaml::as_hash).flatten() {
        let mut students = Vec::new();
        for submitter in facts[":submitters"].as_vec().into_iter().flatten() {
            let name = scalar_text(&submitter[":name"]);
            students.push(Student { name, id: scalar_text(&submitter[":sid"]) });
        }
        if !students.is_empty() {
            by_submission.insert(scalar_text(submission), students);
        }
    }
    Ok(by_submission)
}

fn scalar_text(value: &Yaml) -> String {
    match value {
        Yaml::String(text) | Yaml::Real(text) => text.clone(),
        Yaml::Integer(number) => number.to_string(),
        _ => String::new(),
    }
}

fn read_classroom_roster(path: &Path) -> Result<HashMap<String, Student>, ArenaError> {
    let text = read_if_there(path)?;
    let mut reader = csv::ReaderBuilder::new().trim(csv::Trim::All).from_reader(text.as_bytes());

    let mut by_github_user = HashMap::new();
    for row in reader.deserialize() {
        let row: ClassroomRow = row.map_err(|error| {
            ArenaError::file(path)(format!("{error}. Use the roster as GitHub Classroom saves it"))
        })?;
        let name = if row.name.is_empty() { row.identifier.clone() } else { row.name };
        let student = Student { name, id: row.identifier };
        by_github_user.insert(row.github_username.to_lowercase(), student);
    }
    Ok(by_github_user)
}
