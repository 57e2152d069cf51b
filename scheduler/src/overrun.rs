//! The searches that must go on past their time, as the course's exact look-ahead does.
//!
//! Such a search gives back its core, so that it cannot starve a short one. It then runs beside the
//! others. If it is long, it needs one of a few permits, so that memory still follows the cores.

use std::sync::Arc;
use std::time::{Duration, Instant};

use tokio::sync::{OwnedSemaphorePermit, Semaphore};

/// An overrun counts as long after this. Until then it has filled little memory.
const LONG_AFTER: Duration = Duration::from_millis(250);
/// Each overrun keeps a thread. With more than this many for each core, a search keeps its core.
const OVERRUNS_PER_CORE: usize = 32;
const RETRY_INTERVAL: Duration = Duration::from_millis(10);

/// Limits the overruns of one scheduler.
pub(crate) struct Overruns {
    all: Arc<Semaphore>,
    long: Arc<Semaphore>,
}

/// One search that has given back its core.
pub(crate) struct Overrun {
    began: Instant,
    long_permit: Option<OwnedSemaphorePermit>,
    _permit: OwnedSemaphorePermit,
}

impl Overruns {
    pub fn new(cores: usize) -> Self {
        Self {
            all: Arc::new(Semaphore::new(OVERRUNS_PER_CORE * cores)),
            long: Arc::new(Semaphore::new(cores)),
        }
    }

    /// `None` if there are too many.
    pub fn begin(&self) -> Option<Overrun> {
        let permit = Arc::clone(&self.all).try_acquire_owned().ok()?;
        Some(Overrun { began: Instant::now(), long_permit: None, _permit: permit })
    }

    /// Blocks while `overrun` is long and has no permit for that, unless it `is_cancelled`.
    pub fn wait_until_allowed(&self, overrun: &mut Overrun, is_cancelled: impl Fn() -> bool) {
        while overrun.long_permit.is_none() && overrun.began.elapsed() >= LONG_AFTER {
            match Arc::clone(&self.long).try_acquire_owned() {
                Ok(permit) => overrun.long_permit = Some(permit),
                Err(_) if is_cancelled() => return,
                Err(_) => std::thread::sleep(RETRY_INTERVAL),
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use std::cell::Cell;

    use super::*;

    #[test]
    fn only_as_many_long_overruns_go_on_as_there_are_cores() {
        let overruns = Overruns::new(1);
        let has_to_wait = |overrun: &mut Overrun| {
            let has_waited = Cell::new(false);
            overruns.wait_until_allowed(overrun, || has_waited.replace(true));
            has_waited.get()
        };
        let long = || Overrun { began: Instant::now() - LONG_AFTER, ..overruns.begin().unwrap() };
        let mut first = long();
        let mut second = long();

        assert!(!has_to_wait(&mut first));
        assert!(has_to_wait(&mut second));
        drop(first);
        assert!(!has_to_wait(&mut second));
    }
}
