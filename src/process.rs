//! The async runtime of a process.

use anyhow::Result;
use tokio::runtime::Builder;

use crate::signals::listen_for_signals;

/// Builds a runtime, and runs `work` on it to the end, or until a signal ends the process.
pub(crate) fn block_on(mut builder: Builder, work: impl Future<Output = Result<()>>) -> Result<()> {
    listen_for_signals()?;
    let runtime = builder.enable_all().build()?;
    let result = runtime.block_on(work);
    // Do not wait for other tasks: a name lookup may hang for many seconds.
    runtime.shutdown_background();
    result
}

/// Describes a runtime whose tasks run on `workers` threads beside the main one.
pub(crate) fn runtime_with_workers(workers: usize) -> Builder {
    let mut builder = Builder::new_multi_thread();
    builder.worker_threads(workers);
    builder
}
