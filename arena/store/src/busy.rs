//! Waits for a store that another process has locked.

use std::path::Path;
use std::time::{Duration, Instant};

use tracing::warn;

use crate::error::StoreError;

/// How long SQLite waits for a lock in one try. A writer that waits keeps new readers out, so we
/// then let go for a moment.
pub(crate) const LOCK_TIMEOUT: Duration = Duration::from_millis(200);
const PAUSE: Duration = Duration::from_millis(100);
/// Do not warn about a shorter wait: another run may just be storing its games.
const WARN_AFTER: Duration = Duration::from_secs(2);

/// Tries `work` until the store at `path` is not busy, or until `gives_up` says so.
pub(crate) fn retry_while_busy<T>(
    path: &Path,
    gives_up: impl Fn() -> bool,
    mut work: impl FnMut() -> Result<T, StoreError>,
) -> Result<T, StoreError> {
    let began = Instant::now();
    let mut has_warned = false;
    loop {
        match work() {
            Err(error) if error.is_busy() && !gives_up() => {}
            result => return result,
        }
        if began.elapsed() >= WARN_AFTER && !has_warned {
            warn!(?path, "waiting for the store, which another program has locked");
            has_warned = true;
        }
        std::thread::sleep(PAUSE);
    }
}
