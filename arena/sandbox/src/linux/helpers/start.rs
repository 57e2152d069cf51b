//! The steps that start a command, for each kind of confinement.

use std::fs::File;
use std::io;
use std::net::TcpListener;
use std::os::fd::AsFd;
use std::os::unix::process::CommandExt;
use std::process::Child;

use nix::sys::signal::SigSet;
use rustix::process::{Gid, Uid, getpid, set_child_subreaper};
use rustix::thread::{set_thread_res_gid, set_thread_res_uid};

use super::build_output::BuildOutput;
use super::failure::ErrorContext;
use super::monitor::Monitor;
use super::supervisor::{Ending, supervise};
use super::{mounts, namespaces, network};
use crate::linux::channel::{Channel, Message};
use crate::linux::folders::{Listing, create_folder, remove_folder};
use crate::linux::protocol::{Confinement, Event, Helper, Plan};

pub fn run_unconfined(plan: &Plan) -> io::Result<()> {
    set_child_subreaper(Some(getpid()))?;
    // In a group of its own, a script's `kill 0` does not reach us.
    let shell = plan.shell().process_group(0).spawn().or_cannot("run sh")?;
    detach_from_program()?;
    supervise(&Channel::from_stdin()?, &shell, None)?;
    Ok(())
}

/// Makes the namespaces and starts their first process, which takes over the channel. When that
/// process exits, the kernel kills all the others in them.
pub fn start_init(confinement: &Confinement) -> io::Result<()> {
    namespaces::create(confinement)?;
    let mut init = Helper::Init.command().spawn().or_cannot("start a process in the namespaces")?;
    detach_from_program()?;
    init.wait()?;
    Ok(())
}

pub fn run_in_namespaces(confinement: &Confinement) -> io::Result<()> {
    // The destination is out of reach once the root has changed.
    let destination = open_destination(confinement)?;
    mounts::enter_new_root(confinement)?;
    let output = build_output(confinement, destination)?;
    let listeners = network::set_up(&confinement.ports)?;
    let monitor = Monitor::new(confinement)?;
    let shell = start_confiner()?;
    let ending = announce_and_supervise(&shell, listeners, monitor)?;
    save_if_wanted(output, ending)
}

pub fn run_under_landlock(confinement: &Confinement) -> io::Result<()> {
    set_child_subreaper(Some(getpid()))?;
    let result = run_in_workspace(confinement);
    act_as_ourselves(confinement)?;
    remove_folder(&confinement.workspace);
    result
}

fn run_in_workspace(confinement: &Confinement) -> io::Result<()> {
    fill_workspace(confinement).or_cannot("copy its folder")?;
    let output = build_output(confinement, open_destination(confinement)?)?;
    let monitor = Monitor::new(confinement)?;
    let shell = start_confiner()?;

    // In a container, root may neither pin nor inspect another user's processes.
    act_as(confinement.user)?;
    let ending = announce_and_supervise(&shell, Vec::new(), monitor)?;
    act_as_ourselves(confinement)?;
    save_if_wanted(output, ending)
}

fn open_destination(confinement: &Confinement) -> io::Result<Option<File>> {
    confinement.build_output.as_ref().map(File::open).transpose()
}

fn build_output(
    confinement: &Confinement,
    destination: Option<File>,
) -> io::Result<Option<BuildOutput>> {
    let Some(destination) = destination else { return Ok(None) };
    Ok(Some(BuildOutput { folder: File::open(&confinement.folder)?, destination }))
}

fn save_if_wanted(output: Option<BuildOutput>, ending: Ending) -> io::Result<()> {
    match output {
        Some(output) if ending == Ending::FolderWanted => output.save(),
        _ => Ok(()),
    }
}

fn fill_workspace(confinement: &Confinement) -> io::Result<()> {
    let Confinement { workspace, scratch, snapshot, folder, user, .. } = confinement;
    create_folder(workspace, *user)?;
    create_folder(scratch, *user)?;
    Listing::read(snapshot, &|_| false)?.copy_to(folder, *user)
}

/// Changes our effective user and group. The real ones stay, so the program cannot signal us.
fn act_as(user: Option<u32>) -> io::Result<()> {
    let Some(user) = user else { return Ok(()) };
    set_thread_res_gid(None, Gid::from_raw(user), None)?;
    set_thread_res_uid(None, Uid::from_raw(user), None)?;
    Ok(())
}

fn act_as_ourselves(confinement: &Confinement) -> io::Result<()> {
    act_as(confinement.user.map(|_| Uid::ROOT.as_raw()))
}

/// Starts the confiner, and waits until it has become the command's shell.
fn start_confiner() -> io::Result<Child> {
    let (our_end, its_end) = Channel::pair()?;
    let child = Helper::Confiner.command().stdin(its_end).spawn().or_cannot("start a process")?;
    // The shell gets another stdin, which closes the channel.
    match our_end.receive()? {
        Some(Message { content: Event::Failed(reason), .. }) => Err(io::Error::other(reason)),
        _ => Ok(child),
    }
}

fn announce_and_supervise(
    shell: &Child,
    listeners: Vec<TcpListener>,
    monitor: Monitor,
) -> io::Result<Ending> {
    detach_from_program()?;
    let channel = Channel::from_stdin()?;
    let descriptors: Vec<_> = listeners.iter().map(AsFd::as_fd).collect();
    // If the referee has gone, `supervise` notices that, and kills the program.
    _ = channel.send(&Event::Confined, &descriptors);
    drop(listeners);
    supervise(&channel, shell, Some(monitor))
}

/// Lets go of the program's output, so that it ends when the program does, and blocks the signals
/// that would end us too early. A child would inherit both, so this comes after its start.
fn detach_from_program() -> io::Result<()> {
    SigSet::all().thread_block()?;
    let null = File::options().write(true).open("/dev/null")?;
    rustix::stdio::dup2_stdout(&null)?;
    rustix::stdio::dup2_stderr(&null)?;
    Ok(())
}
