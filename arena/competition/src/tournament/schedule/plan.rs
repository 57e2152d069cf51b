//! Everything that decides a tournament's games, besides their results.

use serde::{Deserialize, Serialize};
use turnwire_referee::ScheduledGame;
use turnwire_store::TournamentResults;

use super::pairing::Group;
use crate::tournament::format::Format;
use crate::tournament::ranking::{Scoring, Totals};
use crate::tournament::seed::Seed;

/// The games follow from this and from the results alone, so a run that resumes an interrupted one
/// arrives at the same games.
pub(in crate::tournament) struct Schedule {
    pub format: Format,
    /// In the order in which they joined.
    pub entrants: Vec<ScheduledEntrant>,
    /// How many of the entrants were there at the first run.
    pub initial_entrants: usize,
    pub seats: usize,
    pub games_per_group: u64,
    pub seed: Seed,
    /// Whether sides are balanced over the whole schedule, and not only within each group.
    pub balances_sides: bool,
    pub scoring: Scoring,
    /// How many rounds a Swiss tournament has.
    pub rounds: usize,
    /// The groups of each Swiss round that has begun.
    pub drawn_rounds: Vec<Vec<Group>>,
    pub pools: usize,
    /// How many entrants of each pool go on to the final.
    pub advancing: usize,
}

/// What a schedule needs to know of an entrant.
pub(in crate::tournament) struct ScheduledEntrant {
    pub name: String,
    /// The version of its submission, in a league.
    pub version: Option<String>,
    pub status: Status,
}

/// Whether an entrant's games count.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(in crate::tournament) enum Status {
    #[default]
    Playing,
    Withdrawn,
    Disqualified,
}

impl Status {
    pub fn is_playing(&self) -> bool {
        *self == Self::Playing
    }
}

impl Schedule {
    pub fn is_playing(&self, entrant: usize) -> bool {
        self.entrants[entrant].status.is_playing()
    }

    /// The numbers of all the entrants, those that have left included.
    pub fn everyone(&self) -> Vec<usize> {
        (0..self.entrants.len()).collect()
    }

    /// Those of `entrants` that have not left.
    pub fn playing(&self, entrants: &[usize]) -> Vec<usize> {
        entrants.iter().copied().filter(|&entrant| self.is_playing(entrant)).collect()
    }

    /// What the results of `games` add up to, for those of `entrants` that have not left.
    pub fn totals(
        &self,
        entrants: &[usize],
        games: &[ScheduledGame],
        results: &TournamentResults,
    ) -> Totals {
        let with_name = |entrant: usize| (entrant, self.entrants[entrant].name.as_str());
        let members: Vec<_> = self.playing(entrants).into_iter().map(with_name).collect();
        Totals::new(&members, games, results, &self.scoring)
    }
}

#[cfg(test)]
impl Schedule {
    /// A new tournament of one game for each group, among entrants that are named by their numbers.
    pub fn example(format: Format, entrants: usize, seats: usize) -> Self {
        let entrant = |number: usize| ScheduledEntrant {
            name: number.to_string(),
            version: None,
            status: Status::Playing,
        };
        Self {
            format,
            entrants: (0..entrants).map(entrant).collect(),
            initial_entrants: entrants,
            seats,
            games_per_group: 1,
            seed: Seed::Public(0),
            balances_sides: true,
            scoring: Scoring { points: None, tie_breaks: Some(Vec::new()) },
            rounds: 5,
            drawn_rounds: Vec::new(),
            pools: 3,
            advancing: 2,
        }
    }
}
