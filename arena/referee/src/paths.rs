//! Checks an output path before any work is done, and writes it safely, so that no result is lost.

use std::fs::{self, File};
use std::io;
use std::path::Path;

use crate::ArenaError;

/// Creates the folder at `path`, and checks that files can be created in it.
pub fn prepare_folder(path: &Path) -> Result<(), ArenaError> {
    create_writable_folder(path).map_err(|cause| cannot_write(path, &cause))
}

/// Creates the folders above `path`, and checks that the file can be written. An existing file
/// keeps its content, and a missing one is not created.
pub fn prepare_file(path: &Path) -> Result<(), ArenaError> {
    let checked = match fs::metadata(path) {
        // This may be a pipe. To open and close it would end its reader's input.
        Ok(metadata) if !metadata.is_file() && !metadata.is_dir() => Ok(()),
        Ok(_) => check_existing_file(path),
        Err(_) => check_new_file(path),
    };
    checked.map_err(|cause| cannot_write(path, &cause))
}

/// Writes the file at `path` whole or not at all, even if this process is killed. The bytes first go
/// to `temporary`, which must be on the same file system.
pub fn write_whole(path: &Path, temporary: &Path, bytes: &[u8]) -> io::Result<()> {
    fs::write(temporary, bytes)?;
    fs::rename(temporary, path)
}

fn create_writable_folder(folder: &Path) -> io::Result<()> {
    fs::create_dir_all(folder)?;
    tempfile::tempfile_in(folder)?;
    Ok(())
}

fn check_existing_file(path: &Path) -> io::Result<()> {
    File::options().append(true).open(path)?;
    Ok(())
}

fn check_new_file(path: &Path) -> io::Result<()> {
    if path.to_string_lossy().ends_with(std::path::is_separator) {
        return Err(io::ErrorKind::IsADirectory.into());
    }

    // Another process may be creating the same store, so only its folder is tested by writing.
    let folder = match path.parent() {
        Some(parent) if !parent.as_os_str().is_empty() => parent,
        _ => Path::new("."),
    };
    create_writable_folder(folder)?;

    // The name itself may still be refused, for example for its length.
    match fs::metadata(path) {
        Err(cause) if cause.kind() != io::ErrorKind::NotFound => Err(cause),
        _ => Ok(()),
    }
}

fn cannot_write(path: &Path, cause: &io::Error) -> ArenaError {
    let cause = match cause.kind() {
        io::ErrorKind::AlreadyExists => "a file is in the way of its folder".to_owned(),
        _ => cause.to_string(),
    };
    ArenaError::Usage(format!("cannot write {}: {cause}", path.display()))
}
