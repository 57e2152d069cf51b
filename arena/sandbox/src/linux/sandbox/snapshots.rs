//! Copies each program's folder once for the run, without what the program may not see.
//!
//! Every game then starts from that snapshot, so nothing that is added to the real folder later,
//! such as a new file of the store, can be seen.

use std::collections::HashMap;
use std::io;
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use parking_lot::Mutex;

use super::hidden::Hidden;
use crate::linux::folders::{Listing, remove_folder};
use crate::linux::protocol::{Method, NOBODY, SharedPaths};
use crate::{StartError, Submission};

/// The snapshots of one run, which are made when they are first needed.
pub struct Snapshots {
    pub submissions: Vec<Submission>,
    pub hidden: Hidden,
    pub shared: SharedPaths,
    /// Each has its own lock, so that a large copy keeps no other program waiting.
    pub made: Mutex<HashMap<Submission, Arc<Mutex<Option<Snapshot>>>>>,
}

#[derive(Clone)]
pub struct Snapshot {
    /// The canonical path of the real folder.
    pub original: PathBuf,
    pub copy: PathBuf,
}

impl Snapshots {
    /// The snapshot of `submission`. If there is none yet, it is made at `unused_path`.
    pub fn get_or_make(
        &self,
        submission: &Submission,
        unused_path: PathBuf,
        method: Method,
        switches_user: bool,
    ) -> Result<Snapshot, StartError> {
        let slot = Arc::clone(self.made.lock().entry(submission.clone()).or_default());
        let mut slot = slot.lock();
        if let Some(snapshot) = &*slot {
            return Ok(snapshot.clone());
        }

        let folder_error =
            |cause| StartError::Folder { folder: submission.directory.clone(), cause };
        let original = submission.directory.canonicalize().map_err(folder_error)?;
        let listing = self.list(&original, submission).map_err(folder_error)?;
        let snapshot = Snapshot { original, copy: unused_path };

        // An overlay shows the snapshot's own files, so they must belong to the program's user.
        let owner = (method == Method::Namespaces && switches_user).then_some(NOBODY);
        match listing.copy_to(&snapshot.copy, owner) {
            Err(error) if error.kind() == io::ErrorKind::InvalidFilename => {
                return Err(folder_error(error));
            }
            copied => copied?,
        }
        if method == Method::Landlock {
            self.link_shared_paths(&snapshot);
        }
        Ok(slot.insert(snapshot).clone())
    }

    /// Removes the snapshots of this folder.
    pub fn remove(&self, directory: &Path) {
        let is_of_folder = |submission: &Submission, _: &mut _| submission.directory == directory;
        let removed: Vec<_> = self.made.lock().extract_if(is_of_folder).collect();
        for (_, slot) in removed {
            if let Some(snapshot) = &*slot.lock() {
                remove_folder(&snapshot.copy);
            }
        }
    }

    fn list(&self, folder: &Path, submission: &Submission) -> io::Result<Listing> {
        if ["/", "/usr"].map(Path::new).contains(&folder) {
            return Err(io::Error::other(
                "it holds the system. Give the program a folder of its own",
            ));
        }
        let mut rivals = self.submissions.clone();
        rivals.retain(|other| other != submission);
        let hidden = self.hidden.clone().with_named_subfolders(folder, submission, &rivals);

        let is_shared = |path: &Path| self.shared.paths.iter().any(|shared| shared == path);
        Listing::read(folder, &|path| hidden.contains(path) || is_shared(path))
    }

    /// A read-only path inside the folder is not copied. Namespaces mount it, and this links to it.
    fn link_shared_paths(&self, snapshot: &Snapshot) {
        for path in &self.shared.paths {
            if let Ok(relative) = path.strip_prefix(&snapshot.original) {
                // This fails if the path lies in a hidden subfolder, or is the folder itself.
                _ = symlink(path, snapshot.copy.join(relative));
            }
        }
    }
}
