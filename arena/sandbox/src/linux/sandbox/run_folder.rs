//! The temporary folder that holds a run's copies of its programs' folders.

use std::fs::{self, Permissions};
use std::io;
use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Stdio};

use crate::linux::children::{end_helper, spawn_helper};
use crate::linux::folders::create_folder;
use crate::linux::protocol::Helper;

/// How the name of every run's folder begins.
pub const NAME_PREFIX: &str = "turnwire-sandbox-";

/// A helper removes this folder when it is dropped, or when this process ends in any way.
pub struct RunFolder {
    path: PathBuf,
    cleaner: Option<Child>,
}

impl RunFolder {
    pub fn create() -> io::Result<Self> {
        let folder = tempfile::Builder::new().prefix(NAME_PREFIX).tempdir()?;
        let path = folder.path().canonicalize()?;
        // A program that runs as another user must get to its workspace, but to no snapshot.
        fs::set_permissions(&path, Permissions::from_mode(0o711))?;
        let mut run_folder = Self { path, cleaner: None };
        create_folder(&run_folder.snapshots(), None)?;
        fs::set_permissions(run_folder.snapshots(), Permissions::from_mode(0o700))?;
        create_folder(&run_folder.mount_point(), None)?;

        let mut command = Helper::Cleaner.command();
        command.arg(&run_folder.path).process_group(0);
        command.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null());
        let (cleaner, _id) = spawn_helper(&mut command, None)?;
        run_folder.cleaner = Some(cleaner);
        _ = folder.keep();
        Ok(run_folder)
    }

    /// An empty folder, on which each program's namespace mounts its own workspace.
    pub fn mount_point(&self) -> PathBuf {
        self.path.join("mount-point")
    }

    /// A path that is not yet used, for a workspace on the disk.
    pub fn new_workspace(&self) -> PathBuf {
        random_path_in(&self.path)
    }

    /// A path that is not yet used, for a snapshot.
    pub fn new_snapshot(&self) -> PathBuf {
        random_path_in(&self.snapshots())
    }

    fn snapshots(&self) -> PathBuf {
        self.path.join("snapshots")
    }
}

impl Drop for RunFolder {
    fn drop(&mut self) {
        if let Some(mut cleaner) = self.cleaner.take() {
            cleaner.stdin = None;
            end_helper(cleaner);
        }
    }
}

fn random_path_in(folder: &Path) -> PathBuf {
    folder.join(format!("{:016x}", rand::random::<u64>()))
}
