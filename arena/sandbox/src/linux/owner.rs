//! Finds out which command holds a TCP socket.

use std::net::{Ipv4Addr, SocketAddr, TcpListener};
use std::path::PathBuf;
use std::sync::LazyLock;
use std::time::Duration;

use rustix::process::{Pid, getpid};

use super::children::running_helpers;
use super::netlink::{SocketFacts, find_socket};
use super::processes::{all_processes, descendants, open_files, read_file};
use super::protocol::Helper;
use crate::{Owner, Socket, TreeId};

/// A socket can be missed while its process forks or exits, so we look for it more than once.
const SEARCHES: usize = 3;
const SEARCH_INTERVAL: Duration = Duration::from_millis(2);

/// Whether this kernel tells us about sockets. We try it on one of our own.
pub static CAN_FIND_OWNERS: LazyLock<bool> = LazyLock::new(|| {
    let Ok(listener) = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)) else { return false };
    listener.local_addr().is_ok_and(|address| look_up(Socket::Listener(address)).is_some())
});

/// Who holds `socket`. `expected` is the command that should, if there is one.
pub fn find_owner(socket: Socket, expected: Option<TreeId>) -> Owner {
    if !*CAN_FIND_OWNERS {
        return Owner::Unchecked;
    }

    for _ in 0..SEARCHES {
        let Some(facts) = look_up(socket) else { return Owner::Nobody };
        if expected.is_some_and(|tree| is_held_by(tree, &facts)) {
            return Owner::Expected;
        }
        let mut others = running_helpers().into_iter().filter(|&tree| Some(tree) != expected);
        if let Some(rival) = others.find(|&tree| is_held_by(tree, &facts)) {
            return Owner::Rival(rival);
        }
        if is_held_by_other_run(&facts) {
            return Owner::OtherRun;
        }
        std::thread::sleep(SEARCH_INTERVAL);
    }
    Owner::Unknown
}

/// Whether any command that we have started holds `socket`.
pub fn is_started_by_us(socket: Socket) -> bool {
    let Some(facts) = look_up(socket) else { return false };
    running_helpers().into_iter().any(|tree| is_held_by(tree, &facts))
}

/// `None` if there is no such socket, or if no process holds it.
fn look_up(socket: Socket) -> Option<SocketFacts> {
    let facts = match socket {
        Socket::Peer { ours, theirs } => {
            find_socket(theirs, ours).ok().filter(|facts| !facts.is_listening)
        }
        Socket::Listener(address) => find_socket(address, SocketAddr::new(address.ip(), 0)).ok(),
    };
    facts.filter(|facts| facts.inode != 0)
}

fn is_held_by(tree: TreeId, socket: &SocketFacts) -> bool {
    match tree.user {
        // In a container, not even root may see the open files of another user.
        Some(user) => socket.user == user,
        None => is_held_by_any(&descendants(tree.root_pid()), socket),
    }
}

fn is_held_by_any(processes: &[Pid], socket: &SocketFacts) -> bool {
    let name = PathBuf::from(format!("socket:[{}]", socket.inode));
    let mut files = processes.iter().flat_map(|&process| open_files(process));
    files.any(|link| link.read_link().is_ok_and(|target| target == name))
}

fn is_held_by_other_run(socket: &SocketFacts) -> bool {
    let ours: Vec<Pid> = running_helpers().into_iter().map(TreeId::root_pid).collect();
    for process in all_processes() {
        let is_supervisor = read_file(process, "cmdline").starts_with(Helper::Supervisor.name());
        if !is_supervisor || ours.contains(&process) {
            continue;
        }
        // If another Turnwire has started us, then its command is on our side.
        let tree = descendants(process);
        if !tree.contains(&getpid()) && is_held_by_any(&tree, socket) {
            return true;
        }
    }
    false
}

#[cfg(test)]
mod tests {
    use std::net::TcpStream;

    use super::*;

    #[test]
    fn a_socket_has_an_owner_until_it_is_closed() {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let ours = listener.local_addr().unwrap();
        let client = TcpStream::connect(ours).unwrap();
        let (_accepted, theirs) = listener.accept().unwrap();
        let peer = Socket::Peer { ours, theirs };

        // This process descends from its parent, so the parent stands in for a supervisor.
        let parent = TreeId { root: std::os::unix::process::parent_id(), user: None };
        assert_eq!(find_owner(peer, Some(parent)), Owner::Expected);
        assert_eq!(find_owner(Socket::Listener(ours), Some(parent)), Owner::Expected);
        assert_eq!(find_owner(peer, None), Owner::Unknown);

        drop(client);
        drop(listener);
        assert_eq!(find_owner(peer, Some(parent)), Owner::Nobody);
        assert_eq!(find_owner(Socket::Listener(ours), Some(parent)), Owner::Nobody);
    }
}
