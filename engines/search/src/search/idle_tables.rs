//! Keeps the tables of timed searches for their searchers' next moves, for a while.
//!
//! All the searchers of a process share one list, so that its memory follows the cores however many
//! engines there are.

use std::sync::LazyLock;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::thread::{available_parallelism, sleep};
use std::time::{Duration, Instant};

use parking_lot::Mutex;

use super::alpha_beta::ThreadTables;

/// Tables that are not used again within this time are freed.
const KEEP_TIME: Duration = Duration::from_secs(8);
/// Each core may be playing a game between two engines.
const TABLES_PER_CORE: usize = 2;

/// The list of this process.
pub(super) static IDLE_TABLES: LazyLock<IdleTables> = LazyLock::new(|| {
    let cores = available_parallelism().map_or(1, usize::from);
    IdleTables::new(TABLES_PER_CORE * cores, KEEP_TIME)
});

/// The tables that a search fills. Reusing them makes the next search faster.
#[derive(Default)]
pub(crate) struct SearchTables {
    /// The memory of the transposition table.
    pub(super) transpositions: Vec<AtomicU64>,
    pub(super) main_thread: ThreadTables,
}

/// Tells one searcher's tables from those of any other.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Owner(u64);

pub(super) struct IdleTables {
    capacity: usize,
    keep_time: Duration,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    oldest_first: Vec<Entry>,
    /// Whether a thread is running that will free them.
    has_cleaner: bool,
}

struct Entry {
    owner: Owner,
    tables: SearchTables,
    idle_since: Instant,
}

impl Owner {
    pub fn unique() -> Self {
        static COUNT: AtomicU64 = AtomicU64::new(0);
        Self(COUNT.fetch_add(1, Relaxed))
    }
}

impl IdleTables {
    fn new(capacity: usize, keep_time: Duration) -> Self {
        Self { capacity, keep_time, state: Mutex::default() }
    }

    /// The tables that `owner` has used last, if they are still there.
    pub fn take(&self, owner: Owner) -> Option<SearchTables> {
        let entries = &mut self.state.lock().oldest_first;
        let newest = entries.iter().rposition(|entry| entry.owner == owner)?;
        Some(entries.remove(newest).tables)
    }

    pub fn keep(&'static self, owner: Owner, tables: SearchTables) {
        let mut state = self.state.lock();
        if state.oldest_first.len() == self.capacity {
            state.oldest_first.remove(0);
        }
        state.oldest_first.push(Entry { owner, tables, idle_since: Instant::now() });

        if !state.has_cleaner {
            let thread = std::thread::Builder::new().name("idle tables".to_owned());
            state.has_cleaner = thread.spawn(|| self.free_all_in_time()).is_ok();
        }
    }

    /// Frees each entry when its time is over, and returns when none is left.
    fn free_all_in_time(&self) {
        loop {
            let mut state = self.state.lock();
            state.oldest_first.retain(|entry| entry.idle_since.elapsed() < self.keep_time);
            let Some(oldest) = state.oldest_first.first() else {
                state.has_cleaner = false;
                return;
            };
            let time_left = self.keep_time.saturating_sub(oldest.idle_since.elapsed());
            drop(state);
            sleep(time_left);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn new_list(capacity: usize, keep_time: Duration) -> &'static IdleTables {
        Box::leak(Box::new(IdleTables::new(capacity, keep_time)))
    }

    #[test]
    fn an_owner_gets_back_only_its_own_tables_and_the_oldest_make_room() {
        let list = new_list(2, Duration::from_secs(3600));
        let owners = [(); 4].map(|()| Owner::unique());
        for &owner in &owners[..3] {
            list.keep(owner, SearchTables::default());
        }
        assert_eq!(owners.map(|owner| list.take(owner).is_some()), [false, true, true, false]);
    }

    #[test]
    fn idle_tables_are_freed_every_time() {
        let list = new_list(2, Duration::from_millis(10));
        for _ in 0..2 {
            list.keep(Owner::unique(), SearchTables::default());
            let began = Instant::now();
            while !list.state.lock().oldest_first.is_empty() {
                assert!(began.elapsed() < Duration::from_secs(60), "they were never freed");
                sleep(Duration::from_millis(1));
            }
        }
    }
}
