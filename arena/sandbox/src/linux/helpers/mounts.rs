//! Builds the file system that a program sees in its own namespaces.

use std::ffi::CString;
use std::fs::{self, File};
use std::io;
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};

use rustix::fs::{Mode, statvfs};
use rustix::mount::{
    MountFlags, MountPropagationFlags, UnmountFlags, mount_bind, mount_bind_recursive,
    mount_change, mount_remount, unmount,
};
use rustix::process::{pivot_root, umask};

use super::failure::ErrorContext;
use crate::linux::folders::{MIN_FILE_BYTES, create_folder};
use crate::linux::protocol::{Confinement, Link};

/// The devices that every program may use.
pub const DEVICES: [&str; 5] =
    ["/dev/null", "/dev/zero", "/dev/full", "/dev/random", "/dev/urandom"];
const DEVICE_LINKS: [(&str, &str); 4] = [
    ("/dev/fd", "/proc/self/fd"),
    ("/dev/stdin", "/proc/self/fd/0"),
    ("/dev/stdout", "/proc/self/fd/1"),
    ("/dev/stderr", "/proc/self/fd/2"),
];
/// The folder, inside the workspace, that becomes `/`.
const NEW_ROOT: &str = "root";
/// The flags of a mount that a user namespace may not take away.
const LOCKED_FLAGS: MountFlags =
    MountFlags::NOSUID.union(MountFlags::NODEV).union(MountFlags::NOEXEC);

/// Makes the program's file system, and makes it the root of this process.
pub fn enter_new_root(confinement: &Confinement) -> io::Result<()> {
    // Whatever the teacher's mask is, the program must be able to enter the folders made here.
    umask(Mode::from_raw_mode(0o022));
    let private = MountPropagationFlags::PRIVATE | MountPropagationFlags::REC;
    mount_change("/", private).or_cannot("make the mounts private")?;

    mount_workspace(confinement).or_cannot("mount a file system in memory")?;
    mount_scratch_and_devices(confinement).or_cannot("mount the scratch folder and devices")?;
    // It hides the processes that the program may not inspect, which means our helpers.
    mount("proc", &mount_point("/proc", true)?, "hidepid=2").or_cannot("mount /proc")?;
    mount_folder_and_shared_paths(confinement)?;
    for Link { path, target } in &confinement.shared.links {
        // Where this fails, a folder that is mounted already has the link.
        _ = create_link(path, target);
    }
    switch_root().or_cannot("switch to the new root")
}

/// Mounts the one file system that holds all that the program writes, and enters it.
fn mount_workspace(confinement: &Confinement) -> io::Result<()> {
    let bytes = confinement.limits.disk.bytes();
    let files = bytes / MIN_FILE_BYTES + confinement.shared.paths.len() as u64;
    mount("tmpfs", &confinement.workspace, &format!("size={bytes},nr_inodes={files},mode=755"))?;
    std::env::set_current_dir(&confinement.workspace)?;

    // Only a mount can become the root.
    create_folder(Path::new(NEW_ROOT), None)?;
    Ok(mount_bind(NEW_ROOT, NEW_ROOT)?)
}

fn mount_scratch_and_devices(confinement: &Confinement) -> io::Result<()> {
    for (name, path) in [("scratch", &*confinement.scratch), ("shm", Path::new("/dev/shm"))] {
        create_folder(Path::new(name), confinement.user)?;
        mount_bind(name, mount_point(path, true)?)?;
    }
    for device in DEVICES {
        mount_bind(device, mount_point(device, false)?)?;
    }
    for (path, target) in DEVICE_LINKS {
        create_link(Path::new(path), Path::new(target))?;
    }
    Ok(())
}

/// A mount covers what lies below it, so the shared paths inside the folder come after the folder.
fn mount_folder_and_shared_paths(confinement: &Confinement) -> io::Result<()> {
    let existing_mounts = existing_mounts()?;
    let share = |path: &PathBuf| {
        mount_read_only(path, &existing_mounts).or_cannot(format!("mount {}", path.display()))
    };
    let is_inside_folder = |path: &&PathBuf| path.starts_with(&confinement.folder);
    let paths = &confinement.shared.paths;

    paths.iter().filter(|path| !is_inside_folder(path)).try_for_each(share)?;
    mount_overlay(confinement).or_cannot("mount an overlay")?;
    paths.iter().filter(is_inside_folder).try_for_each(share)
}

/// Shows the snapshot as the program's folder. What the program changes goes to the workspace.
fn mount_overlay(confinement: &Confinement) -> io::Result<()> {
    create_folder(Path::new("changes"), confinement.user)?;
    create_folder(Path::new("work"), None)?;
    // The link keeps any comma or colon in the snapshot's path out of the options.
    symlink(&confinement.snapshot, "snapshot")?;

    let mut options = "lowerdir=snapshot,upperdir=changes,workdir=work".to_owned();
    if confinement.user.is_none() {
        options += ",userxattr";
    }
    mount("overlay", &mount_point(&confinement.folder, true)?, &options)
}

fn mount_read_only(path: &Path, existing_mounts: &[PathBuf]) -> io::Result<()> {
    let target = mount_point(path, path.is_dir())?;
    mount_bind_recursive(path, &target)?;
    make_read_only(&target)?;

    for inner in existing_mounts.iter().filter(|inner| inner.starts_with(path)) {
        // A mount that we cannot reach is out of the program's reach as well.
        if inner.exists() {
            make_read_only(&in_new_root(inner))?;
        }
    }
    Ok(())
}

fn make_read_only(mount: &Path) -> io::Result<()> {
    // These three flags have the same numbers in both calls.
    let current = MountFlags::from_bits_retain(statvfs(mount)?.f_flag.bits() as u32);
    let flags = (current & LOCKED_FLAGS) | MountFlags::BIND | MountFlags::RDONLY;
    Ok(mount_remount(mount, flags, "")?)
}

fn existing_mounts() -> io::Result<Vec<PathBuf>> {
    let table = fs::read("/proc/self/mounts")?;
    let table = String::from_utf8_lossy(&table);
    let paths = table.lines().filter_map(|line| line.split(' ').nth(1));
    Ok(paths.map(|path| path.replace(r"\040", " ").into()).collect())
}

fn switch_root() -> io::Result<()> {
    std::env::set_current_dir(NEW_ROOT)?;
    // This puts the old root on top of the new one, from where it is then taken away.
    pivot_root(".", ".")?;
    unmount(".", UnmountFlags::DETACH)?;
    make_read_only(Path::new("/"))
}

fn mount(file_system: &str, target: &Path, options: &str) -> io::Result<()> {
    let flags = MountFlags::NOSUID | MountFlags::NODEV;
    let options = CString::new(options)?;
    Ok(rustix::mount::mount(file_system, target, file_system, flags, options.as_c_str())?)
}

/// Creates the folder or the empty file on which something is mounted to appear at `path`.
fn mount_point(path: impl AsRef<Path>, is_folder: bool) -> io::Result<PathBuf> {
    let target = in_new_root(path.as_ref());
    if is_folder {
        fs::create_dir_all(&target)?;
    } else if !target.exists() {
        create_parent(&target)?;
        File::create_new(&target)?;
    }
    Ok(target)
}

fn create_link(path: &Path, target: &Path) -> io::Result<()> {
    let link = in_new_root(path);
    // Until the root is switched, a link on the way would lead out to the real file system.
    if link.ancestors().any(Path::is_symlink) {
        return Err(io::ErrorKind::AlreadyExists.into());
    }
    create_parent(&link)?;
    symlink(target, link)
}

fn create_parent(path: &Path) -> io::Result<()> {
    path.parent().map_or(Ok(()), fs::create_dir_all)
}

fn in_new_root(path: &Path) -> PathBuf {
    Path::new(NEW_ROOT).join(path.strip_prefix("/").unwrap_or(path))
}
