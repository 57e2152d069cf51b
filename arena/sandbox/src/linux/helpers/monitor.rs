//! Measures what a confined program uses, many times a second.
//!
//! The kernel's own limits will not do. Those on memory count addresses, of which Java and Node
//! reserve gigabytes that they never use, and control groups are not open to most users.

use std::collections::HashMap;
use std::io;
use std::os::unix::fs::MetadataExt;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use rustix::process::{Pid, getpid};

use crate::linux::folders::{bytes_on_disk, disk_usage};
use crate::linux::processes::{descendants, field, live_thread, open_files, read_file, threads};
use crate::linux::protocol::{Confinement, Method};
use crate::{Limits, Violation};

const CHECK_INTERVAL: Duration = Duration::from_millis(20);
/// After a measurement of the disk we wait this many times as long as it took.
const DISK_PAUSE_FACTOR: u32 = 20;
/// The processor time that a program may use during one pause, in hundredths of a second.
const MAX_TICKS_WHILE_PAUSED: u64 = 10;

pub struct Monitor {
    limits: Limits,
    next_check: Instant,
    /// Namespaces need none, since there the program writes to a file system of limited size.
    disk: Option<DiskMonitor>,
    pause: Option<Pause>,
}

struct DiskMonitor {
    workspace: PathBuf,
    /// The size of the program's own folder, which does not count.
    initial_bytes: u64,
    next_check: Instant,
}

struct Pause {
    /// The program's processor time at the first check of this pause.
    first_ticks: Option<u64>,
}

impl Monitor {
    /// This must be called before the program starts.
    pub fn new(confinement: &Confinement) -> io::Result<Self> {
        let next_check = Instant::now() + CHECK_INTERVAL;
        let disk = match confinement.method {
            Method::Namespaces => None,
            Method::Landlock => Some(DiskMonitor {
                workspace: confinement.workspace.clone(),
                initial_bytes: disk_usage(&confinement.workspace)?,
                next_check,
            }),
        };
        Ok(Self { limits: confinement.limits, next_check, disk, pause: None })
    }

    pub fn time_to_next_check(&self) -> Duration {
        self.next_check.saturating_duration_since(Instant::now())
    }

    pub fn set_paused(&mut self, is_paused: bool) {
        self.pause = is_paused.then_some(Pause { first_ticks: None });
    }

    pub fn check_if_due(&mut self) -> Result<(), Violation> {
        if Instant::now() < self.next_check {
            return Ok(());
        }
        let processes = descendants(getpid());
        self.check_threads(&processes)?;
        self.check_memory(&processes)?;
        self.check_disk(&processes)?;
        self.check_pause(&processes)?;
        self.next_check = Instant::now() + CHECK_INTERVAL;
        Ok(())
    }

    fn check_threads(&self, processes: &[Pid]) -> Result<(), Violation> {
        let count: usize = processes.iter().map(|&process| threads(process).len()).sum();
        if count > self.limits.processes {
            return Err(Violation::Processes(self.limits.processes));
        }
        Ok(())
    }

    fn check_memory(&self, processes: &[Pid]) -> Result<(), Violation> {
        let limit = self.limits.memory;
        let total = |measure: fn(Pid) -> u64| processes.iter().copied().map(measure).sum::<u64>();
        // The quick measure is too high after a fork, so the slow one has the last word.
        if total(resident_bytes) > limit.bytes() && total(proportional_bytes) > limit.bytes() {
            return Err(Violation::Memory(limit));
        }
        Ok(())
    }

    fn check_disk(&mut self, processes: &[Pid]) -> Result<(), Violation> {
        let began = Instant::now();
        let Some(disk) = self.disk.as_mut().filter(|disk| began >= disk.next_check) else {
            return Ok(());
        };

        let in_folders = disk_usage(&disk.workspace).map_err(|_| Violation::UnmeasurableFolder)?;
        let bytes = in_folders + bytes_in_deleted_files(processes);
        if bytes > disk.initial_bytes + self.limits.disk.bytes() {
            return Err(Violation::Disk(self.limits.disk));
        }
        disk.next_check = Instant::now() + began.elapsed() * DISK_PAUSE_FACTOR;
        Ok(())
    }

    /// A program can set a timer whose signal wakes it from a pause.
    fn check_pause(&mut self, processes: &[Pid]) -> Result<(), Violation> {
        let Some(pause) = &mut self.pause else { return Ok(()) };
        let ticks = processes.iter().copied().map(processor_ticks).sum();
        if ticks > *pause.first_ticks.get_or_insert(ticks) + MAX_TICKS_WHILE_PAUSED {
            return Err(Violation::RanWhilePaused);
        }
        Ok(())
    }
}

/// The memory that a process has written to, with all that it shares with others.
fn resident_bytes(process: Pid) -> u64 {
    let status = read_file(live_thread(process), "status");
    sum_of_kibibytes(&status, &["RssAnon", "RssShmem", "VmSwap", "VmPTE"])
}

/// The same, but with each shared page divided among the processes that have it.
fn proportional_bytes(process: Pid) -> u64 {
    let thread = live_thread(process);
    let pages = read_file(thread, "smaps_rollup");
    // A process can hide this file from us.
    if field(&pages, "Pss_Anon").is_none() {
        return resident_bytes(process);
    }
    let page_tables = sum_of_kibibytes(&read_file(thread, "status"), &["VmPTE"]);
    sum_of_kibibytes(&pages, &["Pss_Anon", "Pss_Shmem", "SwapPss"]) + page_tables
}

fn sum_of_kibibytes(text: &str, names: &[&str]) -> u64 {
    names.iter().filter_map(|name| field(text, name)).sum::<u64>() * 1024
}

/// A file that is open takes its space even after it has been deleted.
fn bytes_in_deleted_files(processes: &[Pid]) -> u64 {
    let mut bytes_by_inode = HashMap::new();
    for link in processes.iter().flat_map(|&process| open_files(process)) {
        if let Ok(file) = link.metadata()
            && file.is_file()
            && file.nlink() == 0
        {
            bytes_by_inode.insert(file.ino(), bytes_on_disk(&file));
        }
    }
    bytes_by_inode.values().sum()
}

/// The processor time of a process and of the children that it has waited for.
fn processor_ticks(process: Pid) -> u64 {
    // The four times are fields 14 to 17, and the process's name in brackets is field 2.
    let stat = read_file(process, "stat");
    let after_name = stat.rsplit(')').next().unwrap_or_default();
    let times = after_name.split_whitespace().skip(11).take(4);
    times.filter_map(|time| time.parse::<u64>().ok()).sum()
}
