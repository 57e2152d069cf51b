//! Works out what every program may read: the system, and the teacher's read-only paths.

use std::os::unix::fs::MetadataExt;
use std::path::{Component, Path, PathBuf};
use std::{fs, io};

use super::hidden::Hidden;
use crate::linux::protocol::{Link, SharedPaths};
use crate::{SandboxError, SandboxOptions};

/// The system's programs, libraries and settings, and the description of its processors.
const SYSTEM_PATHS: [&str; 11] = [
    "/bin",
    "/etc",
    "/lib",
    "/lib32",
    "/lib64",
    "/libx32",
    "/nix/store",
    "/opt",
    "/sbin",
    "/sys/devices/system/cpu",
    "/usr",
];

impl SharedPaths {
    pub fn find(options: &SandboxOptions, hidden: &Hidden) -> Result<Self, SandboxError> {
        let mut shared = Self::default();
        // A command may be `turnwire play`, which is also how people try a tournament out.
        let own_executable = std::env::current_exe().ok().filter(|_| !options.withholds_turnwire);
        for path in SYSTEM_PATHS.map(PathBuf::from).into_iter().chain(own_executable) {
            // No system has all of these.
            _ = shared.add(&path, hidden);
        }

        for path in &options.read_only {
            let error = |cause| SandboxError::ReadOnlyPath { path: path.clone(), cause };
            shared.add(path, hidden).map_err(error)?;
            if let Some(base) = base_of_python_environment(path) {
                shared.add(&base, hidden).map_err(error)?;
            }
        }

        // A path that lies inside another needs no rule or mount of its own.
        shared.paths.sort();
        shared.paths.dedup_by(|later, earlier| later.starts_with(earlier));
        Ok(shared)
    }

    fn add(&mut self, path: &Path, hidden: &Hidden) -> io::Result<()> {
        let canonical = path.canonicalize()?;
        if canonical == Path::new("/") {
            return Err(io::Error::other("it is the whole machine"));
        }
        self.add_link(path, &canonical);
        self.add_around_hidden(canonical, hidden);
        Ok(())
    }

    /// Lets a program find `canonical` under the path that the user typed, too.
    pub fn add_link(&mut self, typed: &Path, canonical: &Path) {
        if let Ok(path) = std::path::absolute(typed)
            && path != canonical
            && !path.components().any(|part| part == Component::ParentDir)
        {
            self.links.push(Link { path, target: canonical.to_owned() });
        }
    }

    /// Adds `path` as a whole or, if something inside it is hidden, each of its other parts.
    fn add_around_hidden(&mut self, path: PathBuf, hidden: &Hidden) {
        if !hidden.has_any_inside(&path) {
            self.paths.push(path);
            return;
        }
        for entry in fs::read_dir(&path).into_iter().flatten().flatten() {
            let path = entry.path();
            // A plan is JSON, which cannot hold a name that is not UTF-8.
            if hidden.contains(&path) || path.to_str().is_none() {
                continue;
            }
            match path.read_link() {
                Ok(target) => self.links.push(Link { path, target }),
                Err(_) => self.add_around_hidden(path, hidden),
            }
        }
    }

    /// Whether a program can run anything in this folder.
    pub fn has_programs_in(&self, folder: &Path) -> bool {
        let Ok(folder) = folder.canonicalize() else { return false };
        self.paths.iter().any(|path| folder.starts_with(path) || path.parent() == Some(&folder))
    }
}

/// The installation that a Python virtual environment runs on, if `path` is such an environment.
fn base_of_python_environment(path: &Path) -> Option<PathBuf> {
    let settings = fs::read_to_string(path.join("pyvenv.cfg")).ok()?;
    let programs = settings.lines().find_map(|line| line.strip_prefix("home = "))?;
    let programs = Path::new(programs.trim()).canonicalize().ok()?;
    programs.parent().map(Path::to_owned)
}

/// Checks that other users can get to a read-only path, as a program with a user of its own must.
pub fn check_open_to_others(path: &Path) -> Result<(), SandboxError> {
    let is_closed = |folder: &&Path| {
        folder.metadata().is_ok_and(|metadata| metadata.is_dir() && metadata.mode() & 0o001 == 0)
    };
    for needed in path.canonicalize().into_iter().chain(base_of_python_environment(path)) {
        if let Some(closed) = needed.ancestors().find(is_closed) {
            let cause = io::Error::other(format!(
                "programs run as other users here, who may not enter {}. Move it to /opt",
                closed.display()
            ));
            return Err(SandboxError::ReadOnlyPath { path: path.to_owned(), cause });
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Submission;

    #[test]
    fn a_shared_folder_is_split_around_the_submissions_and_the_store() {
        let temporary = tempfile::tempdir().unwrap();
        let course = temporary.path().canonicalize().unwrap();
        for folder in ["class/ada", "class/common", "libraries/json"] {
            fs::create_dir_all(course.join(folder)).unwrap();
        }
        fs::write(course.join("marks.db"), "").unwrap();

        let options = SandboxOptions {
            store: Some(course.join("marks.db")),
            read_only: vec![course.clone()],
            ..Default::default()
        };
        let ada = Submission { directory: course.join("class/ada"), command: String::new() };
        let hidden = Hidden::new(&options, &[ada]);
        let shared = SharedPaths::find(&options, &hidden).unwrap();

        let inside: Vec<_> =
            shared.paths.iter().filter_map(|path| path.strip_prefix(&course).ok()).collect();
        assert_eq!(inside, [Path::new("class/common"), Path::new("libraries")]);
    }
}
