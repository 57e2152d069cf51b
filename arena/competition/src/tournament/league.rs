//! Finds the submissions that a `[submissions]` table names, and gives each an entrant's name.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use glob::Pattern;
use turnwire_referee::ArenaError;
use turnwire_submissions::{Class, Commands, Submission, parse_player};

use super::file::{MAX_NAME_CHARACTERS, TournamentFile};
use super::keys::SubmissionsKeys;

/// How much is kept of each part of a name that has two, so that the whole is not too long.
const MAX_PART_CHARACTERS: usize = MAX_NAME_CHARACTERS / 2 - 5;

/// The submissions of a league.
pub(super) struct League {
    /// The folder that holds them.
    pub folder: PathBuf,
    /// The commands for those that have none of their own.
    pub commands: Commands,
    /// Each with its entrant's name.
    pub submissions: Vec<(String, Submission)>,
}

impl League {
    /// The league that `keys` describe. `outputs` are our own folders, which are no submissions.
    pub fn find(
        file: &TournamentFile,
        keys: &SubmissionsKeys,
        outputs: &[&Path],
    ) -> Result<Self, ArenaError> {
        let mut commands = Commands { build: keys.build.clone(), player: None };
        if let Some(text) = &keys.player {
            let player =
                parse_player(text.get_ref()).map_err(|error| file.error_at(text, error))?;
            commands.player = Some(player);
        }

        let (folder, pattern) = split_pattern(file, keys)?;
        let own_folders = [file.own_folder("logs"), file.own_folder("builds")];
        let ours = own_folders.iter().map(PathBuf::as_path).chain(outputs.iter().copied());
        let ours: Vec<PathBuf> = ours.filter_map(|path| path.canonicalize().ok()).collect();
        let is_left_out = |path: &Path| {
            let name = path.file_name().unwrap_or_default().to_string_lossy();
            let holds_ours = ours.iter().any(|own| own.starts_with(path));
            !pattern.matches(&name) || holds_ours
        };

        let class = Class::in_folder(&folder, &is_left_out)?;
        if class.submissions.is_empty() {
            return Err(file.error_at(&keys.pattern, "this matches no folder and no zip file"));
        }
        let names = entrant_names(&class.submissions, file);
        Ok(Self {
            folder,
            commands,
            submissions: names.into_iter().zip(class.submissions).collect(),
        })
    }
}

/// The folder of the `pattern` key, and the pattern for the names in it.
fn split_pattern(
    file: &TournamentFile,
    keys: &SubmissionsKeys,
) -> Result<(PathBuf, Pattern), ArenaError> {
    let path = file.resolve(keys.pattern.get_ref());
    let (folder, names) = match (path.parent(), path.file_name()) {
        (Some(parent), Some(names)) if !path.is_dir() => (parent, names.to_string_lossy()),
        _ => (path.as_path(), "*".into()),
    };
    if path.is_file() {
        return Err(
            file.error_at(&keys.pattern, "this is one file. Unpack it, and name its folder")
        );
    }
    if !folder.is_dir() {
        let folder = folder.display();
        let problem = format!("{folder} is no folder. Only a pattern's last part may have a *");
        return Err(file.error_at(&keys.pattern, problem));
    }
    let pattern = Pattern::new(&names).map_err(|error| file.error_at(&keys.pattern, error.msg))?;
    Ok((folder.to_owned(), pattern))
}

/// An entrant is named for its students, since a platform may name each resubmission's folder anew.
/// Where two would have the same name, the first student's id or the folder's name is added.
fn entrant_names(submissions: &[Submission], file: &TournamentFile) -> Vec<String> {
    let listed = file.keys.entrants.iter().map(|entrant| entrant.name.get_ref().clone());
    let mut taken: HashSet<String> = listed.clone().collect();
    let plain_name = |one: &Submission| format!("{:.MAX_NAME_CHARACTERS$}", one.student_names());
    let mut uses: HashMap<String, usize> = HashMap::new();
    for name in submissions.iter().map(plain_name).chain(listed) {
        *uses.entry(name).or_default() += 1;
    }

    let mut names = Vec::new();
    for submission in submissions {
        let mut name = plain_name(submission);
        if uses[&name] > 1 {
            let id =
                submission.students.iter().map(|student| &student.id).find(|id| !id.is_empty());
            let id = id.unwrap_or(&submission.name);
            name = format!("{name:.MAX_PART_CHARACTERS$} ({id:.MAX_PART_CHARACTERS$})");
        }
        while !taken.insert(name.clone()) {
            name.push('+');
        }
        names.push(name);
    }
    names
}
