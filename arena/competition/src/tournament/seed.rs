//! The seed from which all of a tournament's dice and openings follow.

use std::str::FromStr;

use serde::{Deserialize, Serialize};

/// The value of the `seed` key.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum SeedKey {
    /// The first run draws a secret seed.
    Random,
    #[serde(untagged)]
    Number(u64),
}

#[derive(Debug, thiserror::Error)]
#[error("a seed is a whole number from 0, or \"random\"")]
pub(super) struct InvalidSeed;

impl FromStr for SeedKey {
    type Err = InvalidSeed;

    fn from_str(text: &str) -> Result<Self, InvalidSeed> {
        if text.trim().eq_ignore_ascii_case("random") {
            return Ok(Self::Random);
        }
        text.trim().parse().map(Self::Number).map_err(|_| InvalidSeed)
    }
}

/// The seed that a schedule uses.
#[derive(Clone, Copy)]
pub(super) enum Seed {
    /// Whoever can read the file can work out every game.
    Public(u64),
    /// Only the store or the shards' seed file has it, and no game's own seed gives it away.
    Secret(u64),
}
