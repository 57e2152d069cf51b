//! The code that runs in the helper processes. Each of them has a single thread.

mod build_output;
mod cleaner;
mod confiner;
mod failure;
mod landlock_rules;
mod monitor;
mod mounts;
mod namespaces;
mod network;
mod seccomp;
mod start;
mod supervisor;

use std::io;
use std::process::ExitCode;

use super::channel::Channel;
use super::protocol::{Event, Helper, Method, Plan};

/// If this process was started as a helper, does that work and returns its exit status.
pub fn run_as_helper() -> Option<ExitCode> {
    let name = std::env::args_os().next()?;
    let helper = Helper::ALL.into_iter().find(|helper| name == helper.name())?;

    let Err(error) = run(helper) else { return Some(ExitCode::SUCCESS) };
    // The first goes to a referee that still waits for the start, and the second to the log.
    if let Ok(channel) = Channel::from_stdin() {
        _ = channel.send(&Event::Failed(error.to_string()), &[]);
    }
    eprintln!("{}: {error}", helper.name());
    Some(ExitCode::FAILURE)
}

fn run(helper: Helper) -> io::Result<()> {
    if helper == Helper::Cleaner {
        return cleaner::run();
    }

    let plan = Plan::from_environment()?;
    let Some(confinement) = &plan.confinement else { return start::run_unconfined(&plan) };
    match (helper, confinement.method) {
        (Helper::Confiner, _) => confiner::run(&plan, confinement),
        (Helper::Init, _) => start::run_in_namespaces(confinement),
        (_, Method::Namespaces) => start::start_init(confinement),
        (_, Method::Landlock) => start::run_under_landlock(confinement),
    }
}
