//! The folder of marks, which also remembers what has been graded.

use std::fs::{self, File};
use std::io::{self, BufReader, Write};
use std::path::{Path, PathBuf};

use flate2::Compression;
use flate2::read::GzDecoder;
use flate2::write::GzEncoder;
use turnwire_referee::paths::{prepare_folder, write_whole};
use turnwire_referee::{ArenaError, FileLock, file_name};
use turnwire_submissions::GRADING_STATE;

use crate::results::Results;

const FEEDBACK: &str = "feedback";

/// The folder that one run writes to. No other run can use it meanwhile.
pub struct OutputFolder {
    path: PathBuf,
    _lock: FileLock,
}

impl OutputFolder {
    /// Creates the folder if need be, and locks it.
    pub fn open(path: &Path) -> Result<Self, ArenaError> {
        prepare_folder(path)?;
        prepare_folder(&path.join(FEEDBACK))?;
        prepare_folder(&path.join(GRADING_STATE).join("results"))?;

        let path = path.canonicalize().map_err(ArenaError::file(path))?;
        let lock_path = path.join(GRADING_STATE).join("lock");
        let Some(lock) = FileLock::try_acquire(&lock_path).map_err(ArenaError::file(&path))? else {
            return Err(ArenaError::file(&path)("another run is grading into it"));
        };
        let folder = Self { path, _lock: lock };
        // A run that was killed has left its work behind.
        _ = fs::remove_dir_all(folder.work_folder());
        prepare_folder(&folder.work_folder())?;
        Ok(folder)
    }

    /// Its canonical path.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The folder for copies and logs. It is removed at the end of the run.
    pub fn work_folder(&self) -> PathBuf {
        self.path.join(GRADING_STATE).join("work")
    }

    /// Where the feedback on a submission goes, from this folder.
    pub fn feedback_file(submission: &str) -> String {
        format!("{FEEDBACK}/{}.html", file_name(submission))
    }

    /// Writes a file in this folder, whole or not at all.
    pub fn write(&self, name: impl AsRef<Path>, bytes: &[u8]) -> Result<(), ArenaError> {
        let path = self.path.join(name);
        let unfinished = self.work_folder().join("unfinished");
        write_whole(&path, &unfinished, bytes).map_err(ArenaError::file(&path))
    }

    /// The seed of earlier runs, if there was one.
    pub(crate) fn seed(&self) -> Option<u64> {
        fs::read_to_string(self.path.join(GRADING_STATE).join("seed")).ok()?.trim().parse().ok()
    }

    pub(crate) fn save_seed(&self, seed: u64) -> Result<(), ArenaError> {
        self.write(Path::new(GRADING_STATE).join("seed"), format!("{seed}\n").as_bytes())
    }

    /// The results of a submission, if they were saved under this `key`.
    pub(crate) fn results(&self, submission: &str, key: &str) -> Option<Results> {
        let file = File::open(self.path.join(results_file(submission))).ok()?;
        let json = BufReader::new(GzDecoder::new(file));
        let (saved_key, results): (String, Results) = serde_json::from_reader(json).ok()?;
        (saved_key == key).then_some(results)
    }

    pub(crate) fn save_results(
        &self,
        submission: &str,
        key: &str,
        results: &Results,
    ) -> Result<(), ArenaError> {
        let compress = || -> io::Result<Vec<u8>> {
            let mut encoder = GzEncoder::new(Vec::new(), Compression::fast());
            encoder.write_all(&serde_json::to_vec(&(key, results))?)?;
            encoder.finish()
        };
        let compressed = compress().expect("results can be written to memory");
        self.write(results_file(submission), &compressed)
    }
}

impl Drop for OutputFolder {
    fn drop(&mut self) {
        _ = fs::remove_dir_all(self.work_folder());
    }
}

fn results_file(submission: &str) -> PathBuf {
    Path::new(GRADING_STATE).join("results").join(format!("{}.json.gz", file_name(submission)))
}
