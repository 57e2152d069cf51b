//! Tells whether the content of a submission has changed.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use sha2::{Digest, Sha256};
use walkdir::WalkDir;

use crate::folder::relative_path;

const READ_BUFFER_SIZE: usize = 64 * 1024;

/// A SHA-256 of a list of parts.
#[derive(Default)]
pub struct Fingerprint(Sha256);

impl Fingerprint {
    /// Adds one part. Its length is added too, so that `ab`, `c` differs from `a`, `bc`.
    pub fn add(&mut self, part: impl AsRef<[u8]>) {
        self.0.update((part.as_ref().len() as u64).to_le_bytes());
        self.0.update(part);
    }

    /// Adds the name and the content of all that a folder holds, but no times and no permissions.
    pub(crate) fn add_folder(&mut self, root: &Path) -> io::Result<()> {
        let mut buffer = vec![0; READ_BUFFER_SIZE];
        for entry in WalkDir::new(root).min_depth(1).sort_by_file_name() {
            let entry = entry?;
            self.add(relative_path(&entry, root).as_os_str().as_encoded_bytes());
            if entry.file_type().is_symlink() {
                self.add("link");
                self.add(entry.path().read_link()?.as_os_str().as_encoded_bytes());
            } else if entry.file_type().is_file() {
                self.add(format!("file of {} bytes", entry.metadata()?.len()));
                self.add_content(File::open(entry.path())?, &mut buffer)?;
            } else {
                self.add("folder");
            }
        }
        Ok(())
    }

    fn add_content(&mut self, mut file: File, buffer: &mut [u8]) -> io::Result<()> {
        loop {
            match file.read(buffer)? {
                0 => return Ok(()),
                length => self.0.update(&buffer[..length]),
            }
        }
    }

    /// Its first 64 bits.
    pub fn to_number(self) -> u64 {
        let hash = self.0.finalize();
        u64::from_be_bytes(*hash.first_chunk().expect("a SHA-256 has 32 bytes"))
    }

    /// The same, as 16 hexadecimal digits.
    pub fn to_text(self) -> String {
        format!("{:016x}", self.to_number())
    }
}
