//! Finds, inspects and kills processes, through `/proc`.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;
use std::time::{Duration, Instant};

use rustix::process::{Pid, Signal, kill_process};

/// How long we go on killing. A process that takes longer to free its memory is doomed already.
const KILL_TIMEOUT: Duration = Duration::from_secs(2);
const KILL_INTERVAL: Duration = Duration::from_micros(200);

/// Whether the kernel lists each thread's children, which is much faster than asking every process.
static KERNEL_LISTS_CHILDREN: LazyLock<bool> =
    LazyLock::new(|| Path::new("/proc/thread-self/children").exists());

pub fn all_processes() -> Vec<Pid> {
    ids_in("/proc")
}

pub fn threads(process: Pid) -> Vec<Pid> {
    ids_in(&format!("/proc/{process}/task"))
}

fn ids_in(folder: &str) -> Vec<Pid> {
    let Ok(entries) = fs::read_dir(folder) else { return Vec::new() };
    entries.flatten().filter_map(|entry| parse_id(entry.file_name().to_str()?)).collect()
}

fn parse_id(text: &str) -> Option<Pid> {
    Pid::from_raw(text.parse().ok()?)
}

/// One of a process's or a thread's files. It is empty if the process has gone.
pub fn read_file(process: Pid, name: &str) -> String {
    // A process chooses its own name, which need not be UTF-8.
    let bytes = fs::read(format!("/proc/{process}/{name}")).unwrap_or_default();
    String::from_utf8_lossy(&bytes).into_owned()
}

/// The number in a line such as `RssAnon:  12 kB`, in a file such as `status`.
pub fn field(text: &str, name: &str) -> Option<u64> {
    let value = text.lines().find_map(|line| line.strip_prefix(name)?.strip_prefix(':'))?;
    value.split_whitespace().next()?.parse().ok()
}

pub fn children(parent: Pid) -> Vec<Pid> {
    if !*KERNEL_LISTS_CHILDREN {
        let parent_id = Some(parent.as_raw_pid() as u64);
        let is_child = |&process: &Pid| field(&read_file(process, "status"), "PPid") == parent_id;
        return all_processes().into_iter().filter(is_child).collect();
    }

    let mut children = Vec::new();
    for thread in threads(parent) {
        let list = read_file(parent, &format!("task/{thread}/children"));
        children.extend(list.split_whitespace().filter_map(parse_id));
    }
    children
}

/// The children of `root`, their children, and so on.
pub fn descendants(root: Pid) -> Vec<Pid> {
    let mut found = children(root);
    let mut next = 0;
    while let Some(&process) = found.get(next) {
        found.extend(children(process));
        next += 1;
    }
    found
}

/// A link to each file that the process has open.
pub fn open_files(process: Pid) -> Vec<PathBuf> {
    let entries = fs::read_dir(format!("/proc/{}/fd", live_thread(process)));
    entries.into_iter().flatten().flatten().map(|entry| entry.path()).collect()
}

/// A thread through which the process's memory and files can be seen. The first one will not do,
/// since it may have exited before the others.
pub fn live_thread(process: Pid) -> Pid {
    threads(process).pop().unwrap_or(process)
}

/// Kills the processes that `find` returns, again and again, until it finds none that we may kill.
/// A single pass would miss those that are started in the meantime.
pub fn kill_until_none_left(mut find: impl FnMut() -> Vec<Pid>) {
    let began = Instant::now();
    while kill_each(&find()) && began.elapsed() < KILL_TIMEOUT {
        std::thread::sleep(KILL_INTERVAL);
    }
}

/// Returns whether any of them could be killed.
pub fn kill_each(processes: &[Pid]) -> bool {
    let mut has_killed = false;
    for &process in processes {
        // A process that has just gone may have left a child, so it counts as well.
        has_killed |= kill_process(process, Signal::KILL) != Err(rustix::io::Errno::PERM);
    }
    has_killed
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_field_is_found_by_its_whole_name() {
        let text = "Pss:\t 1 kB\nPss_Anon:   22 kB\nSwapPss: 333 kB\n";
        assert_eq!(field(text, "Pss"), Some(1));
        assert_eq!(field(text, "Pss_Anon"), Some(22));
        assert_eq!(field(text, "Swap"), None);
    }
}
