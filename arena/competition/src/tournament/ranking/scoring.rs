//! What a result is worth, and what decides between entrants with equal points.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};
use turnwire_core::normalize_keyword;
use turnwire_referee::Score;

const MAX_POINTS: f64 = 1000.0;

/// The points for each result of a game. A forfeit is a loss.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(in crate::tournament) struct Points {
    pub win: f64,
    pub draw: f64,
    pub loss: f64,
}

#[derive(Debug, thiserror::Error)]
#[error(
    "a win is worth more than a loss, a draw lies between them, and none is beyond ±{MAX_POINTS}"
)]
pub(in crate::tournament) struct InvalidPoints;

impl Points {
    pub fn check(self) -> Result<(), InvalidPoints> {
        let is_ordered = [-MAX_POINTS, self.loss, self.draw, self.win, MAX_POINTS].is_sorted();
        if is_ordered && self.win > self.loss { Ok(()) } else { Err(InvalidPoints) }
    }
}

/// A number that orders entrants with equal points. More is better.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(in crate::tournament) enum TieBreak {
    /// How often it finished ahead of those that it is tied with, less how often behind.
    HeadToHead,
    Wins,
    /// The points of its opponent in each game, added up.
    Buchholz,
    /// The same, for the games that it won. A draw counts half.
    SonnebornBerger,
    Rating,
}

impl TieBreak {
    const ALL: [Self; 5] =
        [Self::HeadToHead, Self::Wins, Self::Buchholz, Self::SonnebornBerger, Self::Rating];
}

impl fmt::Display for TieBreak {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::HeadToHead => "head-to-head",
            Self::Wins => "wins",
            Self::Buchholz => "buchholz",
            Self::SonnebornBerger => "sonneborn-berger",
            Self::Rating => "rating",
        })
    }
}

#[derive(Debug, thiserror::Error)]
#[error("the tie-breaks are head-to-head, wins, buchholz, sonneborn-berger and rating")]
pub(in crate::tournament) struct UnknownTieBreak;

impl FromStr for TieBreak {
    type Err = UnknownTieBreak;

    fn from_str(text: &str) -> Result<Self, UnknownTieBreak> {
        let name = normalize_keyword(text);
        Self::ALL.into_iter().find(|known| known.to_string() == name).ok_or(UnknownTieBreak)
    }
}

/// How a tournament ranks its entrants.
#[derive(Clone, Default)]
pub(in crate::tournament) struct Scoring {
    /// Without these, a game is worth one point, which a draw shares out.
    pub points: Option<Points>,
    /// With these, ranks go by points and then by each in turn. Without, they go by rating.
    pub tie_breaks: Option<Vec<TieBreak>>,
}

impl Scoring {
    /// The points for `score`, in a game of so many `players`.
    pub fn points(&self, score: Score, players: usize) -> f64 {
        let Some(points) = self.points else { return score.points(players) };
        match score {
            Score::Win => points.win,
            Score::Draw => points.draw,
            Score::Loss => points.loss,
        }
    }
}
