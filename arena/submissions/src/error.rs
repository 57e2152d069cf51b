//! The reasons for which a submission cannot be built or played.

use std::io::{self, ErrorKind};

use turnwire_core::excerpt;

/// What is wrong with a submission, in words for its student.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "each message says it")]
pub enum Unusable {
    #[error("the submission is empty")]
    Empty,
    #[error("{} is neither a folder nor a zip file", excerpt(.0))]
    UnknownFormat(String),
    #[error("the zip file is damaged, or cannot be read: {0}")]
    DamagedZip(String),
    #[error("the zip file points outside its folder, with {}", excerpt(.0))]
    PathLeadsOut(String),
    #[error("the link {} leads out of the submission", excerpt(.0))]
    LinkLeadsOut(String),
    #[error("unpacked, it is past the limit of {mebibytes} MiB or {entries} files")]
    TooLarge { mebibytes: u64, entries: u64 },
    #[error("{0}")]
    WrongManifest(String),
    #[error(
        "no command starts it: it has no turnwire.toml with a `player`, and none is given for all"
    )]
    NoPlayer,
    #[error("{} in the zip file cannot be created on this system: {cause}", excerpt(name))]
    CannotCreate { name: String, cause: io::Error },
    #[error("its files cannot be copied: {0}")]
    Files(#[from] io::Error),
}

impl Unusable {
    /// Whether the cause is this machine, for which no student may lose marks.
    pub(crate) fn is_our_fault(&self) -> bool {
        let (Self::Files(error) | Self::CannotCreate { cause: error, .. }) = self else {
            return false;
        };
        matches!(
            error.kind(),
            ErrorKind::StorageFull | ErrorKind::QuotaExceeded | ErrorKind::ReadOnlyFilesystem
        )
    }
}

impl From<walkdir::Error> for Unusable {
    fn from(error: walkdir::Error) -> Self {
        Self::Files(error.into())
    }
}

impl From<zip::result::ZipError> for Unusable {
    fn from(error: zip::result::ZipError) -> Self {
        Self::DamagedZip(error.to_string())
    }
}
