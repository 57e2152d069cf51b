//! Lists, copies, measures and removes the folders of programs. No symbolic link is followed.

use std::fs::{self, DirBuilder, File, Metadata, Permissions};
use std::io::{self, ErrorKind};
use std::os::unix::fs::{DirBuilderExt, MetadataExt, PermissionsExt, lchown, symlink};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use walkdir::WalkDir;

use crate::Size;

const MAX_FOLDER_SIZE: Size = Size::from_mebibytes(1024);
const MAX_FOLDER_ENTRIES: usize = 100_000;
/// Each file counts as at least this many bytes, so that the number of files is limited too.
pub const MIN_FILE_BYTES: u64 = 4096;

/// The content of a folder, each subfolder before what it holds.
pub struct Listing {
    root: PathBuf,
    entries: Vec<Entry>,
}

struct Entry {
    relative_path: PathBuf,
    metadata: Metadata,
}

impl Listing {
    /// Lists the folder at `root`, without the paths that `is_left_out` picks.
    pub fn read(root: &Path, is_left_out: &dyn Fn(&Path) -> bool) -> io::Result<Self> {
        root.read_dir()?;
        let walk = WalkDir::new(root).min_depth(1).into_iter();

        let mut entries = Vec::new();
        let mut bytes = 0;
        // What we may not read, the program could not have read either.
        for entry in walk.filter_entry(|entry| !is_left_out(entry.path())).flatten() {
            let Ok(metadata) = entry.metadata() else { continue };
            let Ok(relative_path) = entry.path().strip_prefix(root) else { continue };
            bytes += metadata.len();
            entries.push(Entry { relative_path: relative_path.to_owned(), metadata });

            if bytes > MAX_FOLDER_SIZE.bytes() || entries.len() > MAX_FOLDER_ENTRIES {
                return Err(io::Error::other(format!(
                    "it holds over {MAX_FOLDER_SIZE} or {MAX_FOLDER_ENTRIES} files, which is too \
                     much to copy into the sandbox. Give the program a folder of its own"
                )));
            }
        }
        Ok(Self { root: root.to_owned(), entries })
    }

    /// Makes the folder `target` as a copy, which `owner` or else we may write to.
    pub fn copy_to(&self, target: &Path, owner: Option<u32>) -> io::Result<()> {
        create_folder(target, owner)?;
        self.copy_into(target, owner)
    }

    /// The same, for a `target` that exists and is empty.
    pub fn copy_into(&self, target: &Path, owner: Option<u32>) -> io::Result<()> {
        for Entry { relative_path, metadata } in &self.entries {
            let source = self.root.join(relative_path);
            let copy = target.join(relative_path);
            if metadata.is_dir() {
                create_folder(&copy, owner)?;
            } else if metadata.is_file() {
                copy_file(&source, &copy, metadata, owner)?;
            } else if let Ok(link_target) = source.read_link() {
                symlink(link_target, &copy)?;
                lchown(&copy, owner, owner)?;
            }
        }
        Ok(())
    }
}

fn copy_file(source: &Path, copy: &Path, facts: &Metadata, owner: Option<u32>) -> io::Result<()> {
    let Ok(mut original) = File::open(source) else { return Ok(()) };
    let mut file = File::create_new(copy)?;
    io::copy(&mut original, &mut file)?;

    let is_executable = facts.mode() & 0o111 != 0;
    file.set_permissions(Permissions::from_mode(if is_executable { 0o755 } else { 0o644 }))?;
    // Python and Racket compare times to tell whether their compiled files are still good.
    file.set_modified(facts.modified()?)?;
    lchown(copy, owner, owner)
}

/// Creates a folder that belongs to `owner`, or else to us.
pub fn create_folder(path: &Path, owner: Option<u32>) -> io::Result<()> {
    DirBuilder::new().mode(0o755).create(path)?;
    lchown(path, owner, owner)
}

/// The bytes that a folder takes on its disk. It fails if part of the folder cannot be read.
pub fn disk_usage(folder: &Path) -> io::Result<u64> {
    let mut bytes = 0;
    for entry in WalkDir::new(folder) {
        match entry.and_then(|entry| entry.metadata()).map_err(io::Error::from) {
            Ok(metadata) => bytes += bytes_on_disk(&metadata),
            // The program has removed or replaced it in the meantime.
            Err(error)
                if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => {}
            Err(error) => return Err(error),
        }
    }
    Ok(bytes)
}

pub fn bytes_on_disk(metadata: &Metadata) -> u64 {
    (metadata.blocks() * 512).max(MIN_FILE_BYTES)
}

/// Removes a folder, even if a program has taken the permissions away from parts of it.
pub fn remove_folder(folder: &Path) {
    if fs::remove_dir_all(folder).is_err() && folder.exists() {
        let mut chmod = Command::new("chmod");
        _ = chmod.args(["-R", "u+rwx"]).arg(folder).stderr(Stdio::null()).status();
        _ = fs::remove_dir_all(folder);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_copy_keeps_links_as_links_and_leaves_out_what_it_is_told_to() {
        let folder = tempfile::tempdir().unwrap();
        let source = folder.path().join("source");
        fs::create_dir_all(source.join("rival")).unwrap();
        fs::write(source.join("rival/secret"), "x").unwrap();
        fs::write(source.join("run"), "echo").unwrap();
        fs::set_permissions(source.join("run"), Permissions::from_mode(0o4500)).unwrap();
        symlink("rival/secret", source.join("link")).unwrap();

        let copy = folder.path().join("copy");
        let listing = Listing::read(&source, &|path| path.ends_with("rival")).unwrap();
        listing.copy_to(&copy, None).unwrap();

        assert!(!copy.join("rival").exists());
        assert!(copy.join("link").is_symlink() && !copy.join("link").exists());
        let original = source.join("run").metadata().unwrap();
        let copied = copy.join("run").metadata().unwrap();
        assert_eq!(copied.mode() & 0o7777, 0o755);
        assert_eq!(copied.modified().unwrap(), original.modified().unwrap());
    }

    #[test]
    fn a_folder_past_the_limit_is_refused_before_anything_is_copied() {
        let folder = tempfile::tempdir().unwrap();
        File::create(folder.path().join("sparse")).unwrap().set_len(2 << 30).unwrap();
        let error = Listing::read(folder.path(), &|_| false).err().unwrap();
        assert!(error.to_string().contains("over 1 GiB"), "{error}");
    }
}
