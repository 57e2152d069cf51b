//! A round robin in each pool, followed by a final among the best of each.

use turnwire_referee::ScheduledGame;
use turnwire_store::TournamentResults;

use super::meeting::{are_all_played, games_of};
use super::pairing;
use super::plan::Schedule;
use super::sides::Sides;
use crate::tournament::ranking::{Place, place};

const POOL_ROUND: usize = 0;
const FINAL_ROUND: usize = 1;

/// The order in each pool and in the final. Each counts only its own games.
pub(in crate::tournament) struct PoolPlaces {
    pub pools: Vec<Vec<Place>>,
    /// Empty until every pool has finished.
    pub finalists: Vec<Place>,
}

/// The games of the pools, and those of the final once the pools have finished.
pub(super) fn games_and_places(
    schedule: &Schedule,
    results: &TournamentResults,
) -> (Vec<ScheduledGame>, PoolPlaces) {
    let mut sides = Sides::new(schedule);
    let mut games = Vec::new();
    let mut round_robin = |round: usize, members: &[usize], games: &mut Vec<ScheduledGame>| {
        let own_games = games_of(&sides.round_robin(round, members, members.len()), schedule);
        let totals = schedule.totals(members, &own_games, results);
        games.extend(own_games);
        place(&totals, &schedule.scoring, &|_| 0)
    };

    let mut places = PoolPlaces { pools: Vec::new(), finalists: Vec::new() };
    for members in pairing::deal(&schedule.everyone(), schedule.pools) {
        places.pools.push(round_robin(POOL_ROUND, &members, &mut games));
    }

    if are_all_played(&games, results) {
        let best = places.pools.iter().flat_map(|pool| pool.iter().take(schedule.advancing));
        let mut finalists: Vec<usize> = best.map(|place| place.entrant).collect();
        finalists.sort_unstable();
        places.finalists = round_robin(FINAL_ROUND, &finalists, &mut games);
    }
    (games, places)
}
