//! The ways in which reading or writing the store can fail.

use std::io;

use rusqlite::ErrorCode;

/// A failure inside the store. If it concerns a file, callers get an `ArenaError` that names it.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "the messages say it all")]
pub enum StoreError {
    #[error(transparent)]
    Sqlite(#[from] rusqlite::Error),
    #[error(transparent)]
    Compression(#[from] io::Error),
    #[error(transparent)]
    Json(#[from] serde_json::Error),
    #[error(
        "its schema is version {found}, newer than this Turnwire's {supported}; upgrade Turnwire"
    )]
    NewerSchema { found: usize, supported: usize },
    #[error("they have more than {max_bytes} bytes")]
    MessagesTooLong { max_bytes: u64 },
    #[error("it is another program's database; choose another file with --store")]
    ForeignDatabase,
    #[error(
        "the store was deleted or replaced while it was in use, so no more games can be kept in \
         it. If a program that we started did that, --sandbox prevents it"
    )]
    Replaced,
}

impl StoreError {
    /// Whether another connection has a lock that we need, so that a later try may succeed.
    pub(crate) fn is_busy(&self) -> bool {
        self.code() == Some(ErrorCode::DatabaseBusy)
    }

    /// Whether SQLite could not write the file, or one of those that it keeps beside it.
    pub(crate) fn is_unwritable(&self) -> bool {
        use ErrorCode::{CannotOpen, DiskFull, ReadOnly, SystemIoFailure};
        matches!(self.code(), Some(CannotOpen | DiskFull | ReadOnly | SystemIoFailure))
    }

    fn code(&self) -> Option<ErrorCode> {
        match self {
            Self::Sqlite(error) => error.sqlite_error_code(),
            _ => None,
        }
    }
}
