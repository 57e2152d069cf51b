//! The loop that looks after one command, until the referee closes the channel.

use std::io;
use std::os::fd::AsFd;
use std::process::Child;

use nix::sys::signal::{SIGCHLD, SigSet};
use nix::sys::signalfd::{SfdFlags, SignalFd};
use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::io::{Errno, retry_on_intr};
use rustix::process::{Pid, Signal, WaitOptions, getpid, kill_process_group, wait};

use super::monitor::Monitor;
use super::network;
use crate::linux::channel::{Channel, Message};
use crate::linux::cores::pin;
use crate::linux::processes::{descendants, kill_until_none_left, threads};
use crate::linux::protocol::{Event, Request};

struct Supervisor<'a> {
    channel: &'a Channel,
    /// The shell leads a process group, which a confined program's processes cannot leave.
    shell: Pid,
    /// Is there for as long as a confined program keeps to its limits.
    monitor: Option<Monitor>,
    /// The cores to which we last moved the program.
    cores: Vec<usize>,
    has_children: bool,
}

/// Why the supervisor has ended its command.
#[derive(PartialEq, Eq)]
pub enum Ending {
    ChannelClosed,
    FolderWanted,
}

/// Returns once the referee is done with the command, and every descendant of this process has been
/// killed.
pub fn supervise(channel: &Channel, shell: &Child, monitor: Option<Monitor>) -> io::Result<Ending> {
    let shell = Pid::from_child(shell);
    let mut supervisor =
        Supervisor { channel, shell, monitor, cores: Vec::new(), has_children: true };
    let result = supervisor.serve();
    supervisor.kill_all();
    result
}

impl Supervisor<'_> {
    fn serve(&mut self) -> io::Result<Ending> {
        let flags = SfdFlags::SFD_NONBLOCK | SfdFlags::SFD_CLOEXEC;
        let child_signals = SignalFd::with_flags(&SigSet::from(SIGCHLD), flags)?;
        loop {
            while child_signals.read_signal()?.is_some() {}
            self.collect_exited_children();
            self.enforce_limits();

            if self.wait_for_request(&child_signals)? {
                // The channel is reset, and not closed, if the referee dies with events unread.
                let Ok(Some(request)) = self.channel.receive() else {
                    return Ok(Ending::ChannelClosed);
                };
                if let Some(ending) = self.handle(request) {
                    return Ok(ending);
                }
            }
        }
    }

    /// Returns false if a child's signal or the time for the next check comes first.
    fn wait_for_request(&self, child_signals: &SignalFd) -> io::Result<bool> {
        let time_left = self.monitor.as_ref().map(Monitor::time_to_next_check);
        let timeout = time_left.and_then(|time| Timespec::try_from(time).ok());
        let mut sources =
            [PollFd::new(self.channel, PollFlags::IN), PollFd::new(child_signals, PollFlags::IN)];
        retry_on_intr(|| poll(&mut sources, timeout.as_ref()))?;
        Ok(!sources[0].revents().is_empty())
    }

    fn handle(&mut self, mut request: Message<Request>) -> Option<Ending> {
        match request.content {
            Request::Pause => {
                self.signal_group(Signal::STOP);
                if let Some(monitor) = &mut self.monitor {
                    monitor.set_paused(true);
                }
            }
            Request::Resume { cores } => {
                self.move_to(cores);
                if let Some(monitor) = &mut self.monitor {
                    monitor.set_paused(false);
                }
                self.signal_group(Signal::CONT);
            }
            Request::Dial { port } => {
                if let Some(reply) = request.descriptors.pop()
                    && let Some(stream) = network::dial(port)
                {
                    _ = Channel::from(reply).send(&(), &[stream.as_fd()]);
                }
            }
            Request::SaveFolder => return Some(Ending::FolderWanted),
        }
        None
    }

    fn move_to(&mut self, cores: Vec<usize>) {
        if cores == self.cores {
            return;
        }
        for thread in descendants(getpid()).into_iter().flat_map(threads) {
            _ = pin(Some(thread), &cores);
        }
        self.cores = cores;
    }

    fn enforce_limits(&mut self) {
        let Some(monitor) = &mut self.monitor else { return };
        if let Err(violation) = monitor.check_if_due() {
            self.monitor = None;
            self.report(&Event::Violated(violation));
            self.kill_all();
        }
    }

    fn collect_exited_children(&mut self) {
        while self.has_children {
            match wait(WaitOptions::NOHANG) {
                Ok(Some((child, status))) if child == self.shell => {
                    self.report(&Event::ShellExited(status.as_raw()));
                }
                Ok(Some(_)) => {}
                Err(Errno::CHILD) => {
                    self.has_children = false;
                    self.report(&Event::AllExited);
                }
                Ok(None) | Err(_) => break,
            }
        }
    }

    fn kill_all(&mut self) {
        // One signal to the group catches its processes however fast they multiply.
        self.signal_group(Signal::KILL);
        kill_until_none_left(|| {
            self.collect_exited_children();
            descendants(getpid())
        });
    }

    fn signal_group(&self, signal: Signal) {
        // Once all have gone, the group's id may be given to a stranger.
        if self.has_children {
            _ = kill_process_group(self.shell, signal);
        }
    }

    fn report(&self, event: &Event) {
        // This fails only if the referee has gone, which `serve` learns from the channel too.
        _ = self.channel.send(event, &[]);
    }
}
