//! The threads that self-play runs on.

use rayon::{ThreadPool, ThreadPoolBuilder};

/// A pool of `threads` threads, for parallel iterators to run in.
pub fn thread_pool(threads: usize) -> ThreadPool {
    let builder = ThreadPoolBuilder::new().num_threads(threads.max(1));
    builder.build().expect("the system can start threads")
}
