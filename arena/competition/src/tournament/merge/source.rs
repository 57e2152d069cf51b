//! Names a store to take games from.

use std::fmt;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use turnwire_core::{UnexpectedValue, expand_home};
use turnwire_proto::GrpcAddress;
use turnwire_referee::ArenaError;
use turnwire_store::Store;

use crate::remote::ArenaClient;
use crate::tournament::storage::Storage;

/// A store's file, or the address of an arena.
#[derive(Clone, Debug)]
#[allow(missing_docs, reason = "the names say it all")]
pub enum MergeSource {
    File(PathBuf),
    Arena(GrpcAddress),
}

impl MergeSource {
    /// Each source is open only while it is read, since there may be thousands.
    pub(super) fn open(&self) -> Result<Storage, ArenaError> {
        match self {
            Self::File(path) if path.is_file() => Ok(Store::open(path)?.into()),
            Self::File(path) if path.is_dir() => {
                Err(ArenaError::Usage(format!("{self} is a folder. Name the stores in it")))
            }
            Self::File(_) => Err(ArenaError::Usage(format!("there is no store at {self}"))),
            Self::Arena(address) => Ok(ArenaClient::new(address)?.into()),
        }
    }

    pub(super) fn is_file(&self, other: &Path) -> bool {
        let Self::File(path) = self else { return false };
        path.canonicalize().is_ok_and(|path| other.canonicalize().is_ok_and(|other| path == other))
    }
}

impl FromStr for MergeSource {
    type Err = UnexpectedValue;

    fn from_str(text: &str) -> Result<Self, UnexpectedValue> {
        if GrpcAddress::has_prefix(text) {
            return text.parse().map(Self::Arena);
        }
        let path = Path::new(text);
        Ok(Self::File(expand_home(path, std::env::home_dir()).unwrap_or(path.to_owned())))
    }
}

impl fmt::Display for MergeSource {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::File(path) => path.display().fmt(f),
            Self::Arena(address) => address.fmt(f),
        }
    }
}
