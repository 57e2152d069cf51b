//! Decides what a program must not see, even where that lies inside its own folder.

use std::path::{Path, PathBuf};

use super::run_folder::NAME_PREFIX;
use crate::{SandboxOptions, Submission};

/// The names that are hidden wherever they are, by how they begin. The first is the default store.
const HIDDEN_PREFIXES: [&str; 2] = ["turnwire.db", NAME_PREFIX];

/// The paths that are hidden from all the programs of a run. All are canonical.
#[derive(Clone)]
pub struct Hidden {
    /// The run's own files, the home folder, and the folder of each submission.
    paths: Vec<PathBuf>,
    home: Option<PathBuf>,
}

impl Hidden {
    pub fn new(options: &SandboxOptions, submissions: &[Submission]) -> Self {
        let home = std::env::home_dir().and_then(|home| resolve(&home));
        let directories = submissions.iter().map(|submission| &submission.directory);

        let mut paths = Vec::from_iter(home.clone());
        paths.extend(options.hidden.iter().chain(directories).filter_map(|path| resolve(path)));
        if let Some(store) = options.store.as_deref().and_then(resolve) {
            paths.extend(store_files(&store));
        }
        Self { paths, home }
    }

    /// Also hides the subfolders of `folder` that only the commands of `rivals` name, as in a class
    /// whose commands are `python3 ada/player.py` and `python3 bob/player.py`.
    pub fn with_named_subfolders(
        mut self,
        folder: &Path,
        own: &Submission,
        rivals: &[Submission],
    ) -> Self {
        let own_paths = named_paths(own);
        let is_needed = |subfolder: &Path| own_paths.iter().any(|own| own.starts_with(subfolder));

        for path in rivals.iter().flat_map(named_paths) {
            let inside =
                path.ancestors().filter(|part| part.starts_with(folder) && *part != folder);
            let outermost = inside.filter(|part| part.is_dir() && !is_needed(part)).last();
            self.paths.extend(outermost.map(Path::to_owned));
        }
        self
    }

    /// Whether this entry of a folder is hidden.
    pub fn contains(&self, path: &Path) -> bool {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        // If a program's folder is the home folder, these hold the user's keys and settings.
        let is_personal = name.starts_with('.') && path.parent() == self.home.as_deref();
        // The history of a class's folder would hold every submission.
        let is_history = name == ".git";

        is_personal
            || is_history
            || HIDDEN_PREFIXES.iter().any(|prefix| name.starts_with(prefix))
            || self.paths.iter().any(|hidden| hidden == path)
    }

    /// Whether something that is hidden lies inside `folder`, at any depth.
    pub fn has_any_inside(&self, folder: &Path) -> bool {
        self.paths.iter().any(|hidden| hidden.starts_with(folder) && hidden != folder)
    }
}

/// The canonical form of a path whose folder exists, though it may not yet itself.
fn resolve(path: &Path) -> Option<PathBuf> {
    let absolute = std::path::absolute(path).ok()?;
    if let Ok(canonical) = absolute.canonicalize() {
        return Some(canonical);
    }
    Some(absolute.parent()?.canonicalize().ok()?.join(absolute.file_name()?))
}

/// The store, and the files that SQLite keeps beside it.
fn store_files(store: &Path) -> [PathBuf; 4] {
    ["", "-wal", "-shm", "-journal"].map(|suffix| {
        let mut path = store.as_os_str().to_owned();
        path.push(suffix);
        path.into()
    })
}

/// The existing files and folders that the words of a command name.
fn named_paths(submission: &Submission) -> Vec<PathBuf> {
    let mut paths = Vec::new();
    for word in shlex::split(&submission.command).unwrap_or_default() {
        for part in word.split(['=', ':', ';', '&', '|', '(', ')']) {
            // `lib/*` on a class path names the folder, and `python3 -m ada.player` names `ada`.
            let part = part.trim_end_matches('*');
            let as_path = submission.directory.join(part).canonicalize();
            let as_module = || {
                let package = part.split('.').next().unwrap_or_default();
                submission.directory.join(package).canonicalize()
            };
            paths.extend(as_path.or_else(|_| as_module()).ok());
        }
    }
    paths
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Which of some paths a program sees, in a folder that it shares with one rival.
    fn visible(own_command: &str, rival_command: &str) -> Vec<&'static str> {
        let temporary = tempfile::tempdir().unwrap();
        let folder = temporary.path().canonicalize().unwrap();
        for subfolder in ["class/ada", "class/bob/bin", "lib"] {
            std::fs::create_dir_all(folder.join(subfolder)).unwrap();
            std::fs::write(folder.join(subfolder).join("p"), "").unwrap();
        }
        let submissions = [own_command, rival_command]
            .map(|command| Submission { directory: folder.clone(), command: command.to_owned() });
        let options = SandboxOptions { store: Some(folder.join("marks")), ..Default::default() };
        let hidden = Hidden::new(&options, &submissions);
        let hidden = hidden.with_named_subfolders(&folder, &submissions[0], &submissions[1..]);

        let paths = ["class", "class/ada", "class/bob", "lib", "marks-wal", "turnwire.db", ".git"];
        paths.into_iter().filter(|path| !hidden.contains(&folder.join(path))).collect()
    }

    #[test]
    fn a_subfolder_that_only_a_rival_names_is_hidden() {
        let without_bob = ["class", "class/ada", "lib"];
        assert_eq!(visible("sh class/ada/p", "class/bob/bin/p {port}"), without_bob);
        assert_eq!(visible("cd class/ada&&./p", "cd 'class/bob'; bin/p"), without_bob);
        assert_eq!(
            visible("java -cp lib/*:class/ada A", "java -cp lib/p:class/bob B"),
            without_bob
        );
        assert_eq!(
            visible("sh class/ada/p", "python3 -m lib.p"),
            ["class", "class/ada", "class/bob"]
        );
    }

    #[test]
    fn what_both_name_stays_visible() {
        let all = ["class", "class/ada", "class/bob", "lib"];
        assert_eq!(visible("sh lib/p one", "sh lib/p two"), all);
    }
}
