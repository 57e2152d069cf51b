//! The keys that a tournament file may have.

use std::num::{NonZeroU16, NonZeroU32};
use std::path::PathBuf;

use serde::Deserialize;
use toml::Spanned;
use turnwire_core::FormSetting;
use turnwire_referee::OpeningsSpec;
use turnwire_referee::toml_file::{Parsed, Switch, TimeSpan};
use turnwire_sandbox::Size;

use super::format::Format;
use super::ranking::{Points, TieBreak};
use super::seed::SeedKey;

/// The keys at the top of the file. A `Spanned` value knows where it is, for error messages.
#[derive(Deserialize)]
#[serde(rename_all = "kebab-case", deny_unknown_fields)]
pub(super) struct TournamentKeys {
    pub name: Option<Parsed<String>>,
    pub game: Spanned<String>,
    #[serde(default)]
    pub format: Parsed<Format>,
    /// How many games each group of entrants plays.
    pub games: Option<Spanned<Parsed<u64>>>,
    pub rounds: Option<Spanned<Parsed<u32>>>,
    #[serde(rename = "groups")]
    pub pools: Option<Spanned<Parsed<usize>>>,
    /// How many entrants of each pool go on to the final.
    pub advance: Option<Spanned<Parsed<usize>>>,
    pub points: Option<Spanned<PointsKeys>>,
    pub tie_breaks: Option<Vec<Parsed<TieBreak>>>,
    pub seed: Option<Parsed<SeedKey>>,
    pub move_time: Option<TimeSpan>,
    /// A time, or `none`.
    pub reply_limit: Option<Spanned<Parsed<String>>>,
    pub startup: Option<TimeSpan>,
    pub nodes: Option<Parsed<u64>>,
    pub openings: Option<Spanned<Parsed<OpeningsSpec>>>,
    pub max_moves: Option<Parsed<NonZeroU32>>,
    pub sandbox: Option<Switch>,
    pub memory_limit: Option<Parsed<Size>>,
    pub process_limit: Option<Parsed<NonZeroU16>>,
    pub core_limit: Option<Parsed<NonZeroU16>>,
    pub disk_limit: Option<Parsed<Size>>,
    #[serde(default)]
    pub read_only: Vec<PathBuf>,
    #[serde(default)]
    pub withdrawn: Vec<Spanned<Parsed<String>>>,
    #[serde(default)]
    pub disqualified: Vec<Spanned<Parsed<String>>>,
    pub submissions: Option<SubmissionsKeys>,
    #[serde(default, rename = "entrant")]
    pub entrants: Vec<EntrantKeys>,
}

/// The keys of one `[[entrant]]` table.
#[derive(Deserialize)]
#[serde(rename_all = "kebab-case", deny_unknown_fields)]
pub(super) struct EntrantKeys {
    pub name: Spanned<String>,
    pub player: Spanned<String>,
    pub directory: Option<Spanned<PathBuf>>,
    pub port: Option<Parsed<NonZeroU16>>,
    pub move_time: Option<TimeSpan>,
    pub xml: Option<Parsed<FormSetting>>,
}

/// The keys of the `[submissions]` table, which makes a tournament a league.
#[derive(Deserialize)]
#[serde(rename_all = "kebab-case", deny_unknown_fields)]
pub(super) struct SubmissionsKeys {
    pub pattern: Spanned<PathBuf>,
    pub player: Option<Spanned<String>>,
    pub build: Option<String>,
    pub build_limit: Option<TimeSpan>,
    pub port: Option<Parsed<NonZeroU16>>,
    pub xml: Option<Parsed<FormSetting>>,
}

/// The keys of the `points` table.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct PointsKeys {
    win: Parsed<f64>,
    draw: Parsed<f64>,
    #[serde(default)]
    loss: Parsed<f64>,
}

impl PointsKeys {
    pub fn to_points(&self) -> Points {
        Points { win: self.win.0, draw: self.draw.0, loss: self.loss.0 }
    }
}
