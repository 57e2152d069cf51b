//! The helper processes that the referee has started, and the orphans that they may leave.
//!
//! A supervisor is a *subreaper*: the kernel makes it the parent of every orphan below it, so no
//! process can leave its tree. An unconfined program can kill its supervisor, though. The referee
//! is therefore a subreaper too, and kills any child that it does not know.

use std::io;
use std::process::{Child, Command};
use std::sync::LazyLock;
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use rustix::process::{Pid, Signal, WaitOptions, getpid, kill_process, waitpid};

use super::processes::{children, descendants, kill_each, kill_until_none_left};
use crate::TreeId;

/// How long a helper may take to finish its work, once it has been told to.
const EXIT_TIMEOUT: Duration = Duration::from_secs(5);
const EXIT_POLL_INTERVAL: Duration = Duration::from_micros(250);

struct KnownChildren {
    /// Those that this process had before its first helper, as after `job & exec turnwire`.
    inherited: Vec<Pid>,
    helpers: Vec<TreeId>,
}

static KNOWN: LazyLock<Mutex<KnownChildren>> = LazyLock::new(|| {
    _ = rustix::process::set_child_subreaper(Some(getpid()));
    Mutex::new(KnownChildren { inherited: children(getpid()), helpers: Vec::new() })
});

impl TreeId {
    pub(super) fn root_pid(self) -> Pid {
        Pid::from_raw(self.root as i32).expect("a process's id is not 0")
    }
}

/// Starts a helper. `user` is the one that its program runs as, if no other program does.
pub fn spawn_helper(command: &mut Command, user: Option<u32>) -> io::Result<(Child, TreeId)> {
    // The lock is held from before the start, so that the new child is never taken for an orphan.
    let mut known = KNOWN.lock();
    let child = command.spawn()?;
    let id = TreeId { root: child.id(), user };
    known.helpers.push(id);
    Ok((child, id))
}

/// The helpers that have been started and not yet ended.
pub fn running_helpers() -> Vec<TreeId> {
    KNOWN.lock().helpers.clone()
}

/// Waits for a helper that has been told to finish. If it fails to, its processes are killed here.
pub fn end_helper(mut helper: Child) {
    // Its program may have stopped it.
    _ = kill_process(Pid::from_child(&helper), Signal::CONT);

    let began = Instant::now();
    while matches!(helper.try_wait(), Ok(None)) && began.elapsed() < EXIT_TIMEOUT {
        std::thread::sleep(EXIT_POLL_INTERVAL);
    }
    _ = helper.kill();
    let has_succeeded = helper.wait().is_ok_and(|status| status.success());

    KNOWN.lock().helpers.retain(|id| id.root != helper.id());
    if !has_succeeded {
        kill_until_none_left(find_orphans);
    }
}

/// The children that we do not know and that still run, with their descendants.
fn find_orphans() -> Vec<Pid> {
    let known = KNOWN.lock();
    let mut orphans = Vec::new();
    for child in children(getpid()) {
        let is_helper = known.helpers.iter().any(|id| id.root_pid() == child);
        if is_helper || known.inherited.contains(&child) {
            continue;
        }
        if matches!(waitpid(Some(child), WaitOptions::NOHANG), Ok(None)) {
            orphans.push(child);
            orphans.extend(descendants(child));
        }
    }
    orphans
}

/// Kills the processes of a command that [`find_owner`](crate::find_owner) has just named.
pub fn kill_rival(rival: TreeId) {
    if running_helpers().contains(&rival) {
        kill_each(&descendants(rival.root_pid()));
    }
}
