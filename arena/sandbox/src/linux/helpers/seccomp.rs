//! Takes away the system calls with which a program could get round its confinement.

use std::collections::BTreeMap;

use nix::libc::{self, c_long};
use seccompiler::SeccompCmpOp::{Eq, MaskedEq, Ne};
use seccompiler::{
    BackendError, BpfProgram, SeccompAction, SeccompCmpArgLen, SeccompCmpOp, SeccompCondition,
    SeccompFilter, SeccompRule, apply_filter, sock_filter,
};

use crate::SeatPorts;
use crate::linux::protocol::{Confinement, Method};

// These are too new for the libc crate. They have the same numbers on every processor.
const SYS_FCHMODAT2: c_long = 452;
const SYS_SETXATTRAT: c_long = 463;
const SYS_REMOVEXATTRAT: c_long = 466;
const SYS_FILE_SETATTR: c_long = 469;
/// The bits of a socket's type, without its flags.
const SOCKET_TYPE_MASK: u64 = 0xf;

/// Calls that reach into the kernel or other processes, or that hold memory which we cannot see.
/// Each fails as if the kernel lacked it, so that a library falls back on another.
const MISSING: &[c_long] = &[
    libc::SYS_add_key,
    libc::SYS_bpf,
    // A filter cannot read the flags of this call, so programs must use `clone`.
    libc::SYS_clone3,
    libc::SYS_io_uring_setup,
    libc::SYS_keyctl,
    libc::SYS_memfd_create,
    libc::SYS_memfd_secret,
    libc::SYS_perf_event_open,
    libc::SYS_process_vm_readv,
    libc::SYS_process_vm_writev,
    libc::SYS_ptrace,
    libc::SYS_request_key,
    libc::SYS_setns,
    libc::SYS_syslog,
    libc::SYS_unshare,
    libc::SYS_userfaultfd,
    // System V's queues, semaphores and shared memory outlive the process that made them.
    libc::SYS_msgctl,
    libc::SYS_msgget,
    libc::SYS_msgrcv,
    libc::SYS_msgsnd,
    libc::SYS_semctl,
    libc::SYS_semget,
    libc::SYS_semop,
    libc::SYS_semtimedop,
    libc::SYS_shmat,
    libc::SYS_shmctl,
    libc::SYS_shmget,
];

/// Calls by which a program would leave its cores or its process group, or slow down another
/// process. They seem to succeed, since honest programs make them too.
const IGNORED: &[c_long] = &[
    libc::SYS_ioprio_set,
    libc::SYS_sched_setaffinity,
    libc::SYS_sched_setattr,
    libc::SYS_sched_setparam,
    libc::SYS_sched_setscheduler,
    libc::SYS_setpgid,
    libc::SYS_setpriority,
    libc::SYS_setsid,
];

/// Calls that change a file's mode, owner, times or attributes, which Landlock does not govern.
const METADATA_CHANGES: &[c_long] = &[
    #[cfg(target_arch = "x86_64")]
    libc::SYS_chmod,
    #[cfg(target_arch = "x86_64")]
    libc::SYS_chown,
    #[cfg(target_arch = "x86_64")]
    libc::SYS_futimesat,
    #[cfg(target_arch = "x86_64")]
    libc::SYS_lchown,
    #[cfg(target_arch = "x86_64")]
    libc::SYS_utime,
    #[cfg(target_arch = "x86_64")]
    libc::SYS_utimes,
    libc::SYS_fchmod,
    libc::SYS_fchmodat,
    libc::SYS_fchown,
    libc::SYS_fchownat,
    libc::SYS_fremovexattr,
    libc::SYS_fsetxattr,
    libc::SYS_lremovexattr,
    libc::SYS_lsetxattr,
    libc::SYS_removexattr,
    libc::SYS_setxattr,
    libc::SYS_utimensat,
    SYS_FCHMODAT2,
    SYS_FILE_SETATTR,
    SYS_REMOVEXATTRAT,
    SYS_SETXATTRAT,
];

/// A test of the argument of a call that has this index.
struct Argument(u8, SeccompCmpOp, i32);

/// Some system calls. One that has rules is meant only when its arguments pass one of them.
#[derive(Default)]
struct Calls(BTreeMap<c_long, Vec<SeccompRule>>);

pub fn enforce(confinement: &Confinement) -> Result<(), seccompiler::Error> {
    let mut missing = Calls::default();
    let mut ignored = Calls::default();
    let mut refused = Calls::default();
    missing.add(MISSING);
    ignored.add(IGNORED);
    refused.add_if(libc::SYS_clone, [has_flag(0, libc::CLONE_NEWUSER)])?;
    refused.add_if(libc::SYS_prlimit64, [Argument(0, Ne, 0)])?;

    match confinement.method {
        Method::Namespaces => refuse_unusual_networks(&mut refused)?,
        Method::Landlock => {
            refuse_all_but_tcp(&mut refused, &confinement.ports)?;
            // This takes disk space faster than the monitor looks.
            missing.add(&[libc::SYS_fallocate]);
        }
    }
    // A program that runs as our user owns our files.
    if confinement.method == Method::Landlock && confinement.user.is_none() {
        ignored.add(METADATA_CHANGES);
        // Landlock governs this call only from Linux 6.2 on.
        refused.add(&[libc::SYS_truncate]);
    }

    missing.return_error(libc::ENOSYS)?;
    ignored.return_error(0)?;
    refused.return_error(libc::EPERM)?;
    apply_filter(&refuse_x32_calls())
}

/// Some families, such as a virtual machine's link to its host, are not bound to a namespace.
fn refuse_unusual_networks(refused: &mut Calls) -> Result<(), BackendError> {
    let usual = [libc::AF_UNIX, libc::AF_INET, libc::AF_INET6, libc::AF_NETLINK];
    refused.add_if(libc::SYS_socket, usual.map(|family| Argument(0, Ne, family)))
}

/// Landlock governs only `bind` and `connect`, and those only for TCP.
fn refuse_all_but_tcp(refused: &mut Calls, ports: &SeatPorts) -> Result<(), BackendError> {
    let socket = libc::SYS_socket;
    refused.add_if(socket, [Argument(0, Ne, libc::AF_INET), Argument(0, Ne, libc::AF_INET6)])?;
    refused.add_if(socket, [Argument(2, Ne, 0), Argument(2, Ne, libc::IPPROTO_TCP)])?;
    for kind in [libc::SOCK_DGRAM, libc::SOCK_RAW, libc::SOCK_SEQPACKET] {
        refused.add_if(socket, [Argument(1, MaskedEq(SOCKET_TYPE_MASK), kind)])?;
    }
    // Either end of such a pair can still send to any socket that has a name.
    for kind in [libc::SOCK_DGRAM, libc::SOCK_RAW] {
        refused.add_if(libc::SYS_socketpair, [Argument(1, MaskedEq(SOCKET_TYPE_MASK), kind)])?;
    }

    // This flag connects a socket with no call of `connect`.
    refused.add_if(libc::SYS_sendto, [has_flag(3, libc::MSG_FASTOPEN)])?;
    refused.add_if(libc::SYS_sendmsg, [has_flag(2, libc::MSG_FASTOPEN)])?;
    refused.add_if(libc::SYS_sendmmsg, [has_flag(3, libc::MSG_FASTOPEN)])?;
    // With this option, two programs could both listen on one port.
    let reuses_port = [Argument(1, Eq, libc::SOL_SOCKET), Argument(2, Eq, libc::SO_REUSEPORT)];
    refused.add_if(libc::SYS_setsockopt, reuses_port)?;
    // And `listen` opens a port with no call of `bind`.
    if matches!(ports, SeatPorts::Dials(_)) {
        refused.add(&[libc::SYS_listen]);
    }
    Ok(())
}

fn has_flag(index: u8, flag: i32) -> Argument {
    Argument(index, MaskedEq(flag as u64), flag)
}

impl Calls {
    fn add(&mut self, calls: &[c_long]) {
        self.0.extend(calls.iter().map(|&call| (call, Vec::new())));
    }

    /// Adds `call` for the case that its arguments pass all of these tests.
    fn add_if(
        &mut self,
        call: c_long,
        tests: impl IntoIterator<Item = Argument>,
    ) -> Result<(), BackendError> {
        let mut conditions = Vec::new();
        for Argument(index, comparison, value) in tests {
            let length = SeccompCmpArgLen::Dword;
            conditions.push(SeccompCondition::new(index, length, comparison, value as u64)?);
        }
        self.0.entry(call).or_default().push(SeccompRule::new(conditions)?);
        Ok(())
    }

    /// Makes these calls do nothing from now on, and return this error. An error of 0 is a success.
    fn return_error(self, error: i32) -> Result<(), seccompiler::Error> {
        let processor = std::env::consts::ARCH.try_into()?;
        let action = SeccompAction::Errno(error as u32);
        let filter = SeccompFilter::new(self.0, SeccompAction::Allow, action, processor)?;
        apply_filter(&BpfProgram::try_from(filter)?)
    }
}

/// On x86-64 each call has a second number, with bit 30 set, which the lists above would miss.
fn refuse_x32_calls() -> [sock_filter; 4] {
    let instruction = |code: u32, k: u32, jf: u8| sock_filter { code: code as u16, jt: 0, jf, k };
    [
        // Load the call's number, and skip one instruction if it is below the bit.
        instruction(libc::BPF_LD | libc::BPF_W | libc::BPF_ABS, 0, 0),
        instruction(libc::BPF_JMP | libc::BPF_JGE | libc::BPF_K, 1 << 30, 1),
        instruction(libc::BPF_RET, libc::SECCOMP_RET_ERRNO | libc::ENOSYS as u32, 0),
        instruction(libc::BPF_RET, libc::SECCOMP_RET_ALLOW, 0),
    ]
}
