//! Creates the namespaces that give a program its own view of the machine.

use std::{fs, io};

use nix::sched::{CloneFlags, unshare};
use rustix::process::{getegid, geteuid};

use super::failure::ErrorContext;
use crate::linux::protocol::Confinement;

/// Gives this process new mounts, network, IPC and host name. Its next child gets new process ids.
pub fn create(confinement: &Confinement) -> io::Result<()> {
    // Root needs no user namespace for this. Anyone else becomes root inside one.
    if confinement.user.is_none() {
        enter_user_namespace(0)?;
    }

    let kinds = CloneFlags::CLONE_NEWNS
        | CloneFlags::CLONE_NEWNET
        | CloneFlags::CLONE_NEWIPC
        | CloneFlags::CLONE_NEWUTS
        | CloneFlags::CLONE_NEWPID;
    unshare(kinds).map_err(io::Error::from).or_cannot("create namespaces")?;
    // Many programs look up the machine's name, and this one is known with no network.
    rustix::system::sethostname(b"localhost").or_cannot("set the host name")
}

/// Enters a new user namespace, in which our user and our group both have the number `id`.
pub fn enter_user_namespace(id: u32) -> io::Result<()> {
    let user = geteuid().as_raw();
    let group = getegid().as_raw();
    let enter = || -> io::Result<()> {
        unshare(CloneFlags::CLONE_NEWUSER)?;
        fs::write("/proc/self/setgroups", "deny")?;
        fs::write("/proc/self/uid_map", format!("{id} {user} 1"))?;
        fs::write("/proc/self/gid_map", format!("{id} {group} 1"))
    };
    enter().or_cannot("create a user namespace")
}
