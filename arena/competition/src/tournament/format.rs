//! The kinds of tournament.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};
use turnwire_core::normalize_keyword;

/// How a tournament decides who meets whom.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(super) enum Format {
    /// Everyone meets everyone.
    #[default]
    RoundRobin,
    /// The first entrant meets everyone.
    Gauntlet,
    /// Only the winners of one round play in the next.
    SingleElimination,
    /// In each round, entrants with similar points meet.
    Swiss,
    /// A round robin in each pool, and then one among the best of each. Users call a pool a group,
    /// but in this code a group is the entrants that play a game together.
    #[serde(rename = "groups")]
    Pools,
}

impl Format {
    /// Whether some of its games depend on the results of others.
    pub fn has_rounds(self) -> bool {
        !matches!(self, Self::RoundRobin | Self::Gauntlet)
    }

    /// Whether an entrant can join after the first run.
    pub fn takes_late_entrants(self) -> bool {
        !matches!(self, Self::SingleElimination | Self::Pools)
    }
}

impl fmt::Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

#[derive(Debug, thiserror::Error)]
#[error("the formats are round-robin, gauntlet, single-elimination, swiss and groups")]
pub(super) struct UnknownFormat;

impl FromStr for Format {
    type Err = UnknownFormat;

    fn from_str(text: &str) -> Result<Self, UnknownFormat> {
        match normalize_keyword(text).replace('-', "").as_str() {
            "roundrobin" => Ok(Self::RoundRobin),
            "gauntlet" => Ok(Self::Gauntlet),
            "singleelimination" | "elimination" => Ok(Self::SingleElimination),
            "swiss" => Ok(Self::Swiss),
            "groups" => Ok(Self::Pools),
            _ => Err(UnknownFormat),
        }
    }
}
