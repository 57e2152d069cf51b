//! The environment variables of a confined program.

use std::ffi::OsString;
use std::path::PathBuf;

use crate::linux::protocol::{Confinement, SharedPaths};

const USUAL_PATH: &str = "/usr/local/bin:/usr/bin:/bin";
/// The share of the memory limit that Java's heap may take. Java itself needs the rest.
const JAVA_HEAP_PERCENTAGE: u32 = 70;

/// The folders of our own `PATH` that a program can see, and then the usual ones.
pub fn search_path(shared: &SharedPaths) -> OsString {
    let ours = std::env::var_os("PATH").unwrap_or_default();
    let mut folders: Vec<PathBuf> = Vec::new();
    for folder in std::env::split_paths(&ours).chain(std::env::split_paths(USUAL_PATH)) {
        if folder.is_absolute() && shared.has_programs_in(&folder) && !folders.contains(&folder) {
            folders.push(folder);
        }
    }
    std::env::join_paths(folders).unwrap_or_else(|_| USUAL_PATH.into())
}

/// All the variables that a program gets.
pub fn variables(
    confinement: &Confinement,
    search_path: OsString,
) -> [(&'static str, OsString); 5] {
    // Java would size its heap by the machine's memory, and pass the limit with garbage alone.
    let java_options = format!(
        "-XX:MaxRAM={} -XX:MaxRAMPercentage={JAVA_HEAP_PERCENTAGE} -XX:-UsePerfData \
         -Djava.io.tmpdir='{scratch}' -Duser.home='{scratch}'",
        confinement.limits.memory.bytes(),
        scratch = confinement.scratch.display()
    );
    [
        ("HOME", confinement.scratch.clone().into()),
        ("JAVA_TOOL_OPTIONS", java_options.into()),
        ("LANG", "C.UTF-8".into()),
        ("PATH", search_path),
        ("TMPDIR", confinement.scratch.clone().into()),
    ]
}
