//! Removes a sandbox's temporary folder once the referee has gone, however it has ended.

use std::io;
use std::path::PathBuf;
use std::time::Duration;

use nix::sys::signal::SigSet;

use crate::linux::folders::remove_folder;

/// If the referee was killed, its programs may still be writing for a moment.
const ATTEMPTS: usize = 20;
const RETRY_INTERVAL: Duration = Duration::from_millis(100);

/// Waits for the end of stdin, and removes the folder that the only argument names.
pub fn run() -> io::Result<()> {
    SigSet::all().thread_block()?;
    let folder = PathBuf::from(std::env::args_os().nth(1).ok_or(io::ErrorKind::InvalidInput)?);
    io::copy(&mut io::stdin(), &mut io::sink())?;

    for _ in 0..ATTEMPTS {
        remove_folder(&folder);
        if !folder.exists() {
            break;
        }
        std::thread::sleep(RETRY_INTERVAL);
    }
    Ok(())
}
