//! `turnwire replay --import` stores the games in a course server's logs.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::time::UNIX_EPOCH;

use anyhow::{Result, bail};
use tracing::warn;
use turnwire_referee::GameRecord;
use turnwire_store::Store;
use turnwire_submissions::Fingerprint;
use walkdir::WalkDir;

use crate::cli::errors::UsageError;
use crate::cli::files::{problem_in, read_text_file};
use crate::cli::games::{Playable, each_game};
use crate::cli::output::print;
use crate::cli::progress::progress_bar;

/// The server writes other logs into the same folder.
const LOG_NAME_ENDING: &str = "gamelog.txt";
/// The server puts the time of the start in a log's name, as milliseconds since 1970.
const TIME_DIGITS: usize = 13;

/// Imports each log, and the logs in each folder. One that is wrong does not stop the others.
pub(super) fn import(paths: &[PathBuf], store: &Path) -> Result<()> {
    let files = find_logs(paths)?;
    let mut store = Store::open_for_writing(store)?;
    let mut known_ids: HashSet<u64> = store.seeds_of_single_games()?;

    let (mut imported, mut repeated, mut refused) = (0, 0, 0);
    let bar = progress_bar(files.len() as u64, "logs");
    for path in bar.wrap_iter(files.iter()) {
        match read_log(path) {
            Ok(record) if known_ids.insert(record.seed) => {
                store.add(&record)?;
                imported += 1;
            }
            Ok(_) => repeated += 1,
            Err(problem) if files.len() == 1 => return Err(problem.into()),
            Err(problem) => {
                bar.suspend(|| warn!("{problem}"));
                refused += 1;
            }
        }
    }
    bar.finish_and_clear();

    print(format_args!("{imported} imported, {repeated} already in the store, {refused} refused"))?;
    if refused > 0 {
        bail!("some logs could not be imported");
    }
    Ok(())
}

/// The files, the oldest first.
fn find_logs(paths: &[PathBuf]) -> Result<Vec<PathBuf>, UsageError> {
    let mut files = Vec::new();
    for path in paths {
        let count_before = files.len();
        for entry in WalkDir::new(path).sort_by_file_name() {
            let entry = entry.map_err(UsageError::new)?;
            let name = entry.file_name().to_string_lossy().to_lowercase();
            // macOS leaves a `._NAME` beside each file that it copies.
            let is_log = name.ends_with(LOG_NAME_ENDING) && !name.starts_with("._");
            if !entry.path().is_dir() && (entry.depth() == 0 || is_log) {
                files.push(entry.into_path());
            }
        }
        if files.len() == count_before {
            return Err(problem_in(path, "no file in it has a name that ends in gameLog.txt"));
        }
    }
    files.sort_by_cached_key(|path| start_time(path));
    Ok(files)
}

fn read_log(path: &Path) -> Result<GameRecord, UsageError> {
    let text = read_text_file(path)?;
    let mut problem = String::new();
    each_game!(G => {
        match G::LOG_READER.map(|read| read(&text)) {
            Some(Ok(game)) => return Ok(GameRecord::of_logged(&game, id_of(&text), start_time(path))),
            Some(Err(error)) => problem = error.to_string(),
            None => {}
        }
    });
    Err(problem_in(path, problem))
}

/// Tells one log from another, whatever its name and its line endings. It fits a JSON number.
fn id_of(text: &str) -> u64 {
    let mut fingerprint = Fingerprint::default();
    text.split_whitespace().for_each(|word| fingerprint.add(word));
    fingerprint.to_number() >> (u64::BITS - f64::MANTISSA_DIGITS)
}

/// The time in the log's name, or else that of its last change.
fn start_time(path: &Path) -> u64 {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let in_name = name.rsplit('_').find(|part| part.len() == TIME_DIGITS);
    let changed = || path.metadata().ok()?.modified().ok()?.duration_since(UNIX_EPOCH).ok();
    let in_name = in_name.and_then(|digits| digits.parse().ok());
    in_name.unwrap_or_else(|| changed().unwrap_or_default().as_millis() as u64)
}
