//! The limits on what is unpacked.

use crate::error::Unusable;

/// How much may be written, and how much of that has been.
pub(crate) struct Allowance {
    max_mebibytes: u64,
    max_entries: u64,
    bytes: u64,
    entries: u64,
}

impl Allowance {
    /// For one submission, with any zip files inside it.
    pub fn for_submission() -> Self {
        Self { max_mebibytes: 256, max_entries: 50_000, bytes: 0, entries: 0 }
    }

    /// For a zip file that holds a whole class.
    pub fn for_class() -> Self {
        Self { max_mebibytes: 16_384, max_entries: 2_000_000, bytes: 0, entries: 0 }
    }

    /// Counts one file or folder of this size.
    pub fn add_entry(&mut self, bytes: u64) -> Result<(), Unusable> {
        self.bytes = self.bytes.saturating_add(bytes);
        self.entries += 1;
        if self.bytes > self.max_mebibytes << 20 || self.entries > self.max_entries {
            let Self { max_mebibytes: mebibytes, max_entries: entries, .. } = *self;
            return Err(Unusable::TooLarge { mebibytes, entries });
        }
        Ok(())
    }
}
