//! The async runtime and the signal handling of a process.

use anyhow::Result;
use tokio::runtime::Builder;
use tokio_util::sync::CancellationToken;

/// The exit status after Ctrl-C, by the convention of shells.
pub(crate) const INTERRUPTED_STATUS: u8 = 130;

/// Builds a runtime, and runs `work` on it to the end.
pub(crate) fn block_on(mut builder: Builder, work: impl Future<Output = Result<()>>) -> Result<()> {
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

/// A token that the first Ctrl-C or SIGTERM cancels. The second ends the process at once.
pub(crate) fn stop_on_signal() -> Result<CancellationToken> {
    #[cfg(unix)]
    let mut next_signal = {
        use tokio::signal::unix::{SignalKind, signal};
        let mut interrupt = signal(SignalKind::interrupt())?;
        let mut terminate = signal(SignalKind::terminate())?;
        async move || {
            tokio::select! {
                _ = interrupt.recv() => {}
                _ = terminate.recv() => {}
            }
        }
    };
    #[cfg(not(unix))]
    let next_signal = async || _ = tokio::signal::ctrl_c().await;

    let stop = CancellationToken::new();
    // With a guard, the token is also cancelled if the runtime drops the task.
    let cancel_on_drop = stop.clone().drop_guard();
    tokio::spawn(async move {
        next_signal().await;
        drop(cancel_on_drop);

        next_signal().await;
        std::process::exit(INTERRUPTED_STATUS.into());
    });
    Ok(stop)
}
