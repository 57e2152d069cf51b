//! Lists and copies the folders of submissions. No link is ever followed.

use std::ffi::OsStr;
use std::fs::{self, File};
use std::io;
use std::path::{Component, Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

use crate::allowance::Allowance;
use crate::error::Unusable;

/// What an archiver, a file manager or Git has added to a student's own files.
const CLUTTER: [&str; 5] = ["__MACOSX", ".DS_Store", "Thumbs.db", "desktop.ini", ".git"];

pub(crate) fn is_clutter(name: &OsStr) -> bool {
    CLUTTER.iter().any(|clutter| name == *clutter) || name.as_encoded_bytes().starts_with(b"._")
}

/// What `folder` holds, sorted by name, without clutter and hidden files.
pub(crate) fn visible_entries(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let mut paths = Vec::new();
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        let name = entry.file_name();
        if !is_clutter(&name) && !name.as_encoded_bytes().starts_with(b".") {
            paths.push(entry.path());
        }
    }
    paths.sort();
    Ok(paths)
}

/// The last part of a path, as text.
pub(crate) fn name_of(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

/// Whether `path` is a folder, and not a link to one.
pub(crate) fn is_real_folder(path: &Path) -> bool {
    path.is_dir() && !path.is_symlink()
}

/// Copies what `source` holds into the folder `target`, except clutter and the path `left_out`.
pub(crate) fn copy(
    source: &Path,
    target: &Path,
    left_out: &Path,
    allowance: &mut Allowance,
) -> Result<(), Unusable> {
    let is_wanted = |entry: &DirEntry| !is_clutter(entry.file_name()) && entry.path() != left_out;
    let mut entries = Vec::new();
    for entry in WalkDir::new(source).min_depth(1).into_iter().filter_entry(is_wanted) {
        let entry = entry?;
        let is_file = entry.file_type().is_file();
        allowance.add_entry(if is_file { entry.metadata()?.len() } else { 0 })?;
        entries.push(entry);
    }

    for entry in entries {
        let copy = target.join(relative_path(&entry, source));
        if entry.file_type().is_dir() {
            fs::create_dir(copy)?;
        } else if entry.file_type().is_file() {
            io::copy(&mut File::open(entry.path())?, &mut create_file(&copy)?)?;
        } else if entry.file_type().is_symlink() {
            create_link(&entry.path().read_link()?, &copy)?;
        }
    }
    Ok(())
}

pub(crate) fn relative_path<'a>(entry: &'a DirEntry, root: &Path) -> &'a Path {
    entry.path().strip_prefix(root).expect("a walk stays below its root")
}

/// Creates a file that can be run, since most exports lose the mark that says which files can.
pub(crate) fn create_file(path: &Path) -> io::Result<File> {
    let mut options = File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o755);
    options.write(true).create(true).truncate(true).open(path)
}

#[cfg(unix)]
pub(crate) fn create_link(target: &Path, link: &Path) -> io::Result<()> {
    std::os::unix::fs::symlink(target, link)
}

#[cfg(not(unix))]
pub(crate) fn create_link(_target: &Path, _link: &Path) -> io::Result<()> {
    Err(io::Error::other("it has a link, which this system cannot make"))
}

/// Checks that no link in `root` leads out of it.
pub(crate) fn check_links(root: &Path) -> Result<(), Unusable> {
    let root = root.canonicalize()?;
    for entry in WalkDir::new(&root) {
        let entry = entry?;
        if !entry.file_type().is_symlink() {
            continue;
        }
        let link = relative_path(&entry, &root);
        let target = link.with_file_name("").join(entry.path().read_link()?);
        // Its text may look harmless, and still lead out by way of another link.
        let really_leads_out = entry.path().canonicalize().is_ok_and(|end| !end.starts_with(&root));
        if climbs_out(&target) || really_leads_out {
            return Err(Unusable::LinkLeadsOut(link.display().to_string()));
        }
    }
    Ok(())
}

/// Whether `path`, by its text alone, leaves the folder that it starts from.
fn climbs_out(path: &Path) -> bool {
    let mut depth = 0;
    for component in path.components() {
        match component {
            Component::Normal(_) => depth += 1,
            Component::CurDir => {}
            Component::ParentDir if depth > 0 => depth -= 1,
            _ => return true,
        }
    }
    false
}
