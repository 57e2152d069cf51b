//! What Ctrl-C and SIGTERM do to this process.
//!
//! By default they end it at once. A command that has something to finish asks for a token instead.
//! A second signal always ends it at once.

use std::sync::OnceLock;
use std::time::Duration;

use anyhow::Result;
use tokio::runtime::Builder;
use tokio::time::timeout;
use tokio_util::sync::CancellationToken;

/// The exit status after Ctrl-C, by the convention of shells.
pub(crate) const INTERRUPTED_STATUS: u8 = 130;

/// What the running command has asked for. Signals belong to the whole process, and so does this.
static RESPONSE: OnceLock<Response> = OnceLock::new();

struct Response {
    /// The first signal cancels this.
    stop: CancellationToken,
    /// How long the command then has to end by itself.
    time_to_stop: Duration,
}

/// A token that the first signal cancels. The command then has just under a second to end.
#[cfg(feature = "cli")]
pub(crate) fn stop_on_signal() -> CancellationToken {
    respond_within(Duration::from_millis(900))
}

/// A token that the first signal cancels, for a server, which has a limit of its own on its drain.
pub(crate) fn drain_on_signal() -> CancellationToken {
    respond_within(Duration::MAX)
}

fn respond_within(time_to_stop: Duration) -> CancellationToken {
    let response =
        RESPONSE.get_or_init(|| Response { stop: CancellationToken::new(), time_to_stop });
    response.stop.clone()
}

/// Starts to listen for signals. It has a thread of its own, so that no busy command can delay it.
pub(crate) fn listen_for_signals() -> Result<()> {
    let runtime = Builder::new_current_thread().enable_all().build()?;

    #[cfg(unix)]
    let mut next_signal = {
        use tokio::signal::unix::{SignalKind, signal};
        let _in_runtime = runtime.enter();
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

    let wait_until_time_to_exit = async move {
        next_signal().await;
        if let Some(response) = RESPONSE.get() {
            response.stop.cancel();
            _ = timeout(response.time_to_stop, next_signal()).await;
        }
    };
    std::thread::Builder::new().name("signals".to_owned()).spawn(move || {
        runtime.block_on(wait_until_time_to_exit);
        std::process::exit(INTERRUPTED_STATUS.into());
    })?;
    Ok(())
}
