//! The threads that self-play runs on.

use std::ops::Range;

use rayon::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

/// A pool of `threads` threads, for parallel iterators to run in.
pub fn thread_pool(threads: usize) -> ThreadPool {
    let builder = ThreadPoolBuilder::new().num_threads(threads.max(1));
    builder.build().expect("the system can start threads")
}

/// Runs `job` for each of `numbers` on `threads` threads, and returns the results in order.
pub fn parallel_map<T: Send>(
    numbers: Range<u64>,
    threads: usize,
    job: impl Fn(u64) -> T + Sync,
) -> Vec<T> {
    thread_pool(threads).install(|| numbers.into_par_iter().map(&job).collect())
}
