//! An amount of memory or of disk, as people write it.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

const MEBIBYTE: u64 = 1 << 20;
const GIBIBYTE: u64 = 1 << 30;
const MAX_BYTES: u64 = 1 << 40;

/// A whole number of mebibytes. It is stored as a number of bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Size(u64);

/// Some text is not a [`Size`].
#[derive(Debug, thiserror::Error)]
#[error("a size is a number and a unit, such as 512M or 1.5G, from 1M to 1024G")]
pub struct SizeError;

impl Size {
    pub(crate) const fn from_mebibytes(mebibytes: u64) -> Self {
        Self(mebibytes * MEBIBYTE)
    }

    /// The size in bytes.
    pub fn bytes(self) -> u64 {
        self.0
    }
}

impl FromStr for Size {
    type Err = SizeError;

    /// `M`, `MB` and `MiB` all mean 2^20 bytes, as they do for Docker.
    fn from_str(text: &str) -> Result<Self, SizeError> {
        let parser = parse_size::Config::new().with_binary();
        let bytes = parser.parse_size(text.trim()).map_err(|_| SizeError)?;
        // This refuses a bare `512`, which is far more likely a missing unit than 512 bytes.
        if !(MEBIBYTE..=MAX_BYTES).contains(&bytes) {
            return Err(SizeError);
        }
        Ok(Self::from_mebibytes(bytes / MEBIBYTE))
    }
}

impl fmt::Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.0.is_multiple_of(GIBIBYTE) {
            write!(f, "{} GiB", self.0 / GIBIBYTE)
        } else {
            write!(f, "{} MiB", self.0 / MEBIBYTE)
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use turnwire_core::testing::seeded_cases;

    use super::*;

    #[test]
    fn a_size_may_be_written_in_any_usual_way() {
        for text in ["512M", "512m", " 512 MB ", "512MiB", "0.5G", "524288k", "536870912"] {
            assert_eq!(text.parse::<Size>().unwrap().bytes(), 512 << 20, "{text}");
        }
    }

    #[test]
    fn an_ambiguous_or_absurd_size_is_refused() {
        for text in ["", "512", "0M", "-1G", "1,5G", "lots", "2000G", "9e99G"] {
            assert!(text.parse::<Size>().is_err(), "{text}");
        }
    }

    proptest! {
        #![proptest_config(seeded_cases(200))]

        #[test]
        fn a_printed_size_is_read_back(mebibytes in 1..=(1u64 << 20)) {
            let size = Size::from_mebibytes(mebibytes);
            prop_assert_eq!(size.to_string().parse::<Size>().unwrap(), size);
        }
    }
}
