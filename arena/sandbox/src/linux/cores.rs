//! Shares out the machine's cores among the confined programs that are running.

use std::io;
use std::sync::Arc;

use parking_lot::Mutex;
use rustix::process::Pid;
use rustix::thread::{CpuSet, sched_getaffinity, sched_getcpu, sched_setaffinity};

/// The cores that we may use, each with the number of programs that run on it.
pub struct CorePool {
    cores: Mutex<Vec<Core>>,
}

struct Core {
    number: usize,
    programs: usize,
}

impl CorePool {
    pub fn of_this_process() -> io::Result<Self> {
        let allowed = sched_getaffinity(None)?;
        Ok(Self::new((0..CpuSet::MAX_CPU).filter(|&number| allowed.is_set(number))))
    }

    fn new(numbers: impl Iterator<Item = usize>) -> Self {
        Self { cores: Mutex::new(numbers.map(|number| Core { number, programs: 0 }).collect()) }
    }

    /// Takes the `count` least used cores. Among equals, those in `preferred` come first.
    fn take(&self, count: usize, preferred: &[usize]) -> Vec<usize> {
        let mut cores = self.cores.lock();
        cores.sort_by_key(|core| (core.programs, !preferred.contains(&core.number)));

        let mut taken = Vec::new();
        for core in cores.iter_mut().take(count) {
            core.programs += 1;
            taken.push(core.number);
        }
        taken
    }

    fn give_back(&self, numbers: &[usize]) {
        for core in self.cores.lock().iter_mut() {
            if numbers.contains(&core.number) {
                core.programs -= 1;
            }
        }
    }
}

/// One program's cores. It gives them back while it is paused, and when it is dropped.
pub struct CoreShare {
    pool: Arc<CorePool>,
    cores: Vec<usize>,
    is_held: bool,
}

impl CoreShare {
    pub fn new(pool: &Arc<CorePool>, count: usize) -> Self {
        // The system has spread our threads, and those of other runs, so this core is a good start.
        let cores = pool.take(count, &[sched_getcpu()]);
        Self { pool: Arc::clone(pool), cores, is_held: true }
    }

    pub fn cores(&self) -> Vec<usize> {
        self.cores.clone()
    }

    /// Gives the cores back. Returns false if that had been done already.
    pub fn release(&mut self) -> bool {
        if !self.is_held {
            return false;
        }
        self.pool.give_back(&self.cores);
        self.is_held = false;
        true
    }

    /// Takes cores again. Returns false if it still had them.
    ///
    /// Its old core may now be busy with another run, of which the pool knows nothing. The system
    /// does, and has just woken this thread on a core that is free. So that one comes first.
    pub fn reacquire(&mut self) -> bool {
        if self.is_held {
            return false;
        }
        self.cores = self.pool.take(self.cores.len(), &[sched_getcpu()]);
        self.is_held = true;
        true
    }
}

impl Drop for CoreShare {
    fn drop(&mut self) {
        self.release();
    }
}

/// Lets a thread, or the calling one, run on these `cores` only.
pub fn pin(thread: Option<Pid>, cores: &[usize]) -> io::Result<()> {
    let mut set = CpuSet::new();
    for &core in cores {
        set.set(core);
    }
    Ok(sched_setaffinity(thread, &set)?)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn running_programs_share_no_core_while_one_is_free() {
        let pool = Arc::new(CorePool::new(0..4));
        let mut first = CoreShare::new(&pool, 2);
        let second = CoreShare::new(&pool, 2);
        assert!(first.cores.iter().all(|core| !second.cores.contains(core)));

        assert!(first.release());
        let third = CoreShare::new(&pool, 2);
        assert!(third.cores.iter().all(|core| !second.cores.contains(core)));

        drop(second);
        assert!(first.reacquire());
        assert!(first.cores.iter().all(|core| !third.cores.contains(core)));
    }
}
