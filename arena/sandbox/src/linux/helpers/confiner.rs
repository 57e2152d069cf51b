//! Gives up every right that a program does not need, and then becomes the program's shell.

use std::os::unix::process::CommandExt;
use std::{fs, io};

use rustix::process::{
    DumpableBehavior, Gid, Resource, Rlimit, Uid, getrlimit, set_dumpable_behavior, setrlimit,
    setsid,
};
use rustix::thread::{
    CapabilitySet, CapabilitySets, set_capabilities, set_no_new_privs, set_thread_groups,
    set_thread_res_gid, set_thread_res_uid,
};

use super::failure::ErrorContext;
use super::namespaces::enter_user_namespace;
use super::{landlock_rules, seccomp};
use crate::linux::cores::pin;
use crate::linux::protocol::{Confinement, Method, NOBODY, Plan};

/// Each open pipe or socket holds some of the kernel's memory, which we cannot measure.
const MAX_OPEN_FILES: u64 = 1024;
const STDERR: i32 = 2;

/// Returns only if it fails.
pub fn run(plan: &Plan, confinement: &Confinement) -> io::Result<()> {
    close_inherited_files()?;
    // A session of its own has no terminal, and gets a share of a busy core as a whole.
    setsid()?;
    pin(None, &confinement.cores).or_cannot("choose its cores")?;
    // If the machine runs out of memory, the kernel kills this program before any other.
    _ = fs::write("/proc/self/oom_score_adj", "1000");

    if let Some(user) = confinement.user {
        become_user(user).or_cannot("become another user")?;
    }
    if confinement.method == Method::Namespaces {
        // The kernel counts the processes of each user namespace by themselves.
        enter_user_namespace(NOBODY)?;
    }
    std::env::set_current_dir(&confinement.folder).or_cannot("enter the copy of its folder")?;
    set_resource_limits(confinement).or_cannot("set its limits")?;
    drop_capabilities().or_cannot("give up its capabilities")?;

    if confinement.method == Method::Landlock {
        landlock_rules::enforce(confinement)?;
    }
    seccomp::enforce(confinement).or_cannot("install a seccomp filter")?;
    Err(plan.shell().exec()).or_cannot("run sh")
}

/// Whoever started the referee may have left files open for it.
fn close_inherited_files() -> io::Result<()> {
    let mut descriptors = Vec::new();
    for entry in fs::read_dir("/proc/self/fd")? {
        descriptors.extend(entry?.file_name().to_str().and_then(|name| name.parse::<i32>().ok()));
    }
    for descriptor in descriptors.into_iter().filter(|&descriptor| descriptor > STDERR) {
        _ = nix::unistd::close(descriptor);
    }
    Ok(())
}

fn become_user(id: u32) -> io::Result<()> {
    let user = Uid::from_raw(id);
    let group = Gid::from_raw(id);
    // A program that opens `/dev/stderr` by its name must own the pipe.
    rustix::fs::fchown(io::stdout(), Some(user), None)?;
    rustix::fs::fchown(io::stderr(), Some(user), None)?;

    set_thread_groups(&[])?;
    set_thread_res_gid(group, group, group)?;
    set_thread_res_uid(user, user, user)?;
    // A change of user gives our files in `/proc` to root, and this takes them back.
    Ok(set_dumpable_behavior(DumpableBehavior::Dumpable)?)
}

fn set_resource_limits(confinement: &Confinement) -> io::Result<()> {
    lower_limit(Resource::Nofile, MAX_OPEN_FILES)?;
    for resource in [Resource::Core, Resource::Nice, Resource::Rtprio, Resource::Msgqueue] {
        lower_limit(resource, 0)?;
    }

    // The kernel refuses only what is past a limit, so that the monitor sees it and names it.
    let limits = confinement.limits;
    let has_own_process_count =
        confinement.method == Method::Namespaces || confinement.user.is_some();
    if has_own_process_count {
        lower_limit(Resource::Nproc, limits.processes as u64 + 1)?;
    }
    if confinement.method == Method::Landlock {
        lower_limit(Resource::Fsize, limits.disk.bytes())?;
    }
    Ok(())
}

fn lower_limit(resource: Resource, wanted: u64) -> io::Result<()> {
    let limit = Some(getrlimit(resource).maximum.map_or(wanted, |maximum| maximum.min(wanted)));
    Ok(setrlimit(resource, Rlimit { current: limit, maximum: limit })?)
}

fn drop_capabilities() -> io::Result<()> {
    let none = CapabilitySet::empty();
    set_capabilities(None, CapabilitySets { effective: none, permitted: none, inheritable: none })?;
    // No program that it runs can give it any back, not even `sudo`.
    Ok(set_no_new_privs(true)?)
}
