//! The threads that self-play runs on.

use std::ops::Range;

use rayon::ThreadPoolBuilder;
use rayon::prelude::*;

/// Runs `job` for each of `numbers` on `threads` threads, and returns the results in order.
pub fn parallel_map<T: Send>(
    numbers: Range<u64>,
    threads: usize,
    job: impl Fn(u64) -> T + Sync,
) -> Vec<T> {
    let builder = ThreadPoolBuilder::new().num_threads(threads.max(1));
    let pool = builder.build().expect("the system can start threads");
    pool.install(|| numbers.into_par_iter().map(&job).collect())
}
