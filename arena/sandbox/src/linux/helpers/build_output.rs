//! Copies a program's folder out of the sandbox, so that what a build has made can be kept.

use std::fs::File;
use std::io;
use std::os::fd::AsRawFd;
use std::path::{Path, PathBuf};

use crate::linux::channel::Channel;
use crate::linux::folders::Listing;
use crate::linux::protocol::Event;

/// Both folders are held open from before the build starts. It could otherwise put a link to
/// something secret in the place of its own.
pub struct BuildOutput {
    pub folder: File,
    pub destination: File,
}

impl BuildOutput {
    /// Makes the copy, and tells the referee. No process of the build may be left.
    pub fn save(&self) -> io::Result<()> {
        let copied = Listing::read(&path_of(&self.folder), &|_| false)
            .and_then(|listing| listing.copy_into(&path_of(&self.destination), None));
        let problem = copied.err().map(|error| error.to_string());
        Channel::from_stdin()?.send(&Event::FolderSaved { problem }, &[])
    }
}

/// A path that leads to an open folder, even if that lies outside our root.
fn path_of(folder: &File) -> PathBuf {
    Path::new("/proc/self/fd").join(folder.as_raw_fd().to_string())
}
