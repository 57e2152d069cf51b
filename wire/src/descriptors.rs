//! Divides the process's file descriptors between the gateway's games and every other listener.
//!
//! Each connection takes one descriptor. The games get at least half of them, whatever happens at
//! the other ports.

/// The descriptors that the other listeners take at their limits, with some for files and replicas.
const RESERVED_FILES: usize = 4096;
/// A listener with fewer connections than this would be of no use.
const MIN_CONNECTIONS: usize = 4;

/// How many games the gateway may have open, and the limit on files that this follows from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "the names say it all")]
pub struct GameConnections {
    pub max_connections: usize,
    pub open_files_allowed: usize,
}

/// The gateway's limit: `wanted`, or fewer if the system allows too few open files.
pub fn game_connections(wanted: usize) -> GameConnections {
    let open_files_allowed = raise_file_limit(wanted + RESERVED_FILES);
    GameConnections {
        max_connections: games_within(open_files_allowed, wanted),
        open_files_allowed,
    }
}

/// Any other listener's limit: `wanted`, or fewer if the system allows too few open files.
pub fn other_connections(wanted: usize) -> usize {
    others_within(raise_file_limit(2 * RESERVED_FILES), wanted)
}

/// Raises the limit on open files towards `wanted`, and returns the new limit.
fn raise_file_limit(wanted: usize) -> usize {
    match rlimit::increase_nofile_limit(wanted as u64) {
        Ok(allowed) => allowed.try_into().unwrap_or(usize::MAX),
        Err(_) => wanted,
    }
}

fn reserved_files(allowed_files: usize) -> usize {
    RESERVED_FILES.min(allowed_files / 2)
}

fn games_within(allowed_files: usize, wanted: usize) -> usize {
    wanted.min(allowed_files - reserved_files(allowed_files))
}

/// With a smaller reserve, all these listeners shrink in proportion.
fn others_within(allowed_files: usize, wanted: usize) -> usize {
    let share = wanted * reserved_files(allowed_files) / RESERVED_FILES;
    share.max(MIN_CONNECTIONS)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_games_keep_half_of_the_files_however_few_there_are() {
        let limits = |files| (games_within(files, 16_384), others_within(files, 2048));
        assert_eq!(limits(1 << 20), (16_384, 2048));
        assert_eq!(limits(8192), (4096, 2048));
        assert_eq!(limits(1024), (512, 256));
        assert_eq!(limits(256), (128, 64));
    }
}
