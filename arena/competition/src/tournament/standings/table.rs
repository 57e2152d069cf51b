//! What the standings hold. The fields are the keys of their JSON.

use std::collections::{BTreeMap, HashMap};

use serde::Serialize;

use super::machines::Machines;
use crate::statistics::Estimate;
use crate::tally::{Overrun, Tally};
use crate::tournament::ranking::{HeadToHead, TieBreak};

/// A tournament's entrants with their results, the best first.
#[derive(Clone, Debug, Serialize)]
pub struct Standings {
    pub(super) tournament: String,
    pub(super) game: &'static str,
    /// How many games have been played.
    pub(super) games: usize,
    pub(super) distinct_games: u64,
    /// How many are draws for reaching the cap on a game's length.
    pub(super) capped_games: u64,
    /// How many more are scheduled.
    pub(super) unplayed: usize,
    pub(super) players: Vec<Row>,
    /// If ranks go by points, what decides between equal points.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) tie_breaks: Option<Vec<TieBreak>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(super) withdrawn: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(super) disqualified: Vec<String>,
    /// The numbers in the store of the games that count.
    #[serde(skip)]
    pub(super) counted_games: Vec<i64>,
    /// These are no part of the JSON, which is the same wherever the games were played.
    #[serde(skip)]
    pub(super) machines: Machines,
    /// Each entrant's pseudonym by its name, if they are asked for.
    #[serde(skip)]
    pub(super) pseudonyms: Option<HashMap<String, String>>,
}

/// One entrant's line of the standings.
#[derive(Clone, Debug, Serialize)]
pub(super) struct Row {
    /// Its index in the order in which the entrants joined.
    #[serde(skip)]
    pub entrant: usize,
    pub rank: usize,
    #[serde(flatten)]
    pub tally: Tally,
    pub games: u64,
    pub points: f64,
    pub elo: Estimate,
    /// Whether forfeits have decided more than half of its games.
    pub mostly_forfeits: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub overrun: Option<Overrun>,
    /// Only in an elimination.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rounds_won: Option<u32>,
    /// Only in a Swiss tournament.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub byes: Option<u32>,
    #[serde(flatten)]
    pub pool: Option<PoolResult>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub tie_breaks: BTreeMap<TieBreak, f64>,
    /// The version of its submission, in a league.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub version: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pseudonym: Option<String>,
    /// How it did against each opponent that it has met, by that opponent's index.
    #[serde(skip)]
    pub against: BTreeMap<usize, HeadToHead>,
}

/// How an entrant did in its pool, and in the final.
#[derive(Clone, Debug, Serialize)]
pub(super) struct PoolResult {
    /// From 1.
    #[serde(rename = "group")]
    pub number: usize,
    #[serde(rename = "group_rank")]
    pub rank: usize,
    #[serde(rename = "group_points")]
    pub points: f64,
    /// `None` unless it is in the final.
    pub final_points: Option<f64>,
}

impl Standings {
    /// The tournament's name.
    pub fn tournament_name(&self) -> &str {
        &self.tournament
    }

    /// Where its games were played.
    pub fn machines(&self) -> &Machines {
        &self.machines
    }

    /// The numbers in the store of the games that count. The newest is first, unless the standings
    /// have pseudonyms: then the order says nothing.
    pub fn counted_games(&self) -> &[i64] {
        &self.counted_games
    }

    /// How each row's entrant did against each column's, or `None` if they have not met. The rows
    /// and the columns are both in the order of the standings.
    pub fn cross_table(&self) -> Vec<Vec<Option<HeadToHead>>> {
        let against_everyone = |row: &Row| {
            self.players.iter().map(|other| row.against.get(&other.entrant).copied()).collect()
        };
        self.players.iter().map(against_everyone).collect()
    }
}
