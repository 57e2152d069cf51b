//! One stored setting, which an older or a newer release may have written.

use serde::{Deserialize, Serialize};

/// The value of one key in a tournament's stored JSON.
#[derive(Default, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
pub(super) enum StoredValue<T> {
    /// The key has this value. If `T` is an `Option`, a `null` means that the file left it unset.
    Known(T),
    /// The key has a value that this release cannot read, such as a later release's format.
    Unreadable(serde_json::Value),
    /// The key is not there, because it is newer than the release that wrote the JSON. This
    /// is never written: what a run stores comes from the file, which gives every key a value.
    #[default]
    #[serde(skip)]
    Absent,
}

/// A key whose value in the file differs from the stored one.
#[derive(Debug, thiserror::Error)]
#[error("`{key}` was {before} and is now {now}")]
pub(in crate::tournament) struct ChangedKey {
    key: &'static str,
    before: String,
    now: String,
}

impl<T: PartialEq + Serialize> StoredValue<T> {
    pub fn known(&self) -> Option<&T> {
        match self {
            Self::Known(value) => Some(value),
            Self::Unreadable(_) | Self::Absent => None,
        }
    }

    /// Checks that the value of `key` is still the same `now`. An absent key may take any value.
    pub fn check_unchanged(&self, now: &Self, key: &'static str) -> Result<(), ChangedKey> {
        self.check_same_meaning(now, key, |value| value)
    }

    /// The same, for a key that has several ways to say one thing.
    pub fn check_same_meaning<'a, Meaning: PartialEq>(
        &'a self,
        now: &'a Self,
        key: &'static str,
        meaning: impl Fn(&'a T) -> Meaning,
    ) -> Result<(), ChangedKey> {
        let is_same = match (self, now) {
            (Self::Absent, _) => true,
            (Self::Known(before), Self::Known(now)) => meaning(before) == meaning(now),
            _ => self == now,
        };
        if is_same {
            return Ok(());
        }
        Err(ChangedKey { key, before: self.describe(), now: now.describe() })
    }

    /// The value as a message shows it: as JSON, or as the word `unset`.
    fn describe(&self) -> String {
        match serde_json::to_value(self) {
            Ok(json) if !json.is_null() => json.to_string(),
            _ => "unset".to_owned(),
        }
    }
}

impl<T: Copy> StoredValue<Option<T>> {
    /// The value, if the file gave one.
    pub fn if_set(&self) -> Option<T> {
        match self {
            Self::Known(value) => *value,
            Self::Unreadable(_) | Self::Absent => None,
        }
    }
}
