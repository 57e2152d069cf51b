//! The kinds of tournament.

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
}

#[derive(Debug, thiserror::Error)]
#[error("the formats are round-robin, gauntlet and single-elimination")]
pub(super) struct UnknownFormat;

impl FromStr for Format {
    type Err = UnknownFormat;

    fn from_str(text: &str) -> Result<Self, UnknownFormat> {
        match normalize_keyword(text).replace('-', "").as_str() {
            "roundrobin" => Ok(Self::RoundRobin),
            "gauntlet" => Ok(Self::Gauntlet),
            "singleelimination" | "elimination" => Ok(Self::SingleElimination),
            _ => Err(UnknownFormat),
        }
    }
}
