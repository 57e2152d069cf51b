//! Paths that a user gives. An output is tried before any work, so that no result is lost to it.

use std::fs::{self, File};
use std::io;
use std::path::Path;

use crate::ArenaError;

/// Makes the folder at `path`, and checks that files can be made in it.
pub fn prepare_folder(path: &Path) -> Result<(), ArenaError> {
    let made = fs::create_dir_all(path).and_then(|()| tempfile::tempfile_in(path));
    made.map(drop).map_err(|cause| refusal(path, &cause))
}

/// Makes the folders above `path`, and checks that the file can be written. One that exists keeps
/// its content, and one that does not is not left behind.
pub fn prepare_file(path: &Path) -> Result<(), ArenaError> {
    let tried = match fs::metadata(path) {
        // To open and close a pipe would end its reader's input.
        Ok(found) if !found.is_file() && !found.is_dir() => Ok(()),
        Ok(_) => File::options().append(true).open(path).map(drop),
        Err(_) => try_new_file(path),
    };
    tried.map_err(|cause| refusal(path, &cause))
}

fn try_new_file(path: &Path) -> io::Result<()> {
    if path.to_string_lossy().ends_with(std::path::is_separator) {
        return Err(io::ErrorKind::IsADirectory.into());
    }
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty());
    let folder = folder.unwrap_or(Path::new("."));
    fs::create_dir_all(folder)?;
    // Another process may be making the same store, so the trial file is not given its name.
    tempfile::tempfile_in(folder)?;
    match fs::metadata(path) {
        Err(cause) if cause.kind() != io::ErrorKind::NotFound => Err(cause),
        _ => Ok(()),
    }
}

fn refusal(path: &Path, cause: &io::Error) -> ArenaError {
    let cause = match cause.kind() {
        io::ErrorKind::AlreadyExists => "a file is in the way of its folder".to_owned(),
        _ => cause.to_string(),
    };
    ArenaError::Usage(format!("cannot write {}: {cause}", path.display()))
}
