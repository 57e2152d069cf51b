//! Computes a tournament's standings from the results of its games.

use std::collections::HashMap;

use turnwire_store::TournamentResults;

use super::machines::Machines;
use super::table::{PoolResult, Row, Standings};
use crate::tournament::ranking::{EntrantTotal, Place, Totals, place};
use crate::tournament::schedule::{KnownGames, PoolPlaces, Schedule, Stages, Status, known_games};

impl Standings {
    /// The standings after those of the scheduled games that have a result.
    pub(in crate::tournament) fn new(
        tournament: String,
        game: &'static str,
        schedule: &Schedule,
        results: &TournamentResults,
    ) -> Self {
        let KnownGames { games, stages } = known_games(schedule, results);
        let mut totals = schedule.totals(&schedule.everyone(), &games, results);
        let players = rows(&mut totals, &stages, schedule);

        let mut counted_games = totals.game_ids;
        counted_games.sort_unstable_by(|left, right| right.cmp(left));
        let names_with = |status: Status| {
            let entrants = schedule.entrants.iter().filter(|entrant| entrant.status == status);
            entrants.map(|entrant| entrant.name.clone()).collect()
        };
        Self {
            tournament,
            game,
            games: counted_games.len(),
            distinct_games: totals.distinct_games,
            capped_games: totals.capped_games,
            unplayed: games.len() - counted_games.len(),
            players,
            tie_breaks: schedule.scoring.tie_breaks.clone(),
            withdrawn: names_with(Status::Withdrawn),
            disqualified: names_with(Status::Disqualified),
            counted_games,
            machines: Machines::of(games.iter().filter_map(|game| results.get(&game.label))),
            pseudonyms: None,
        }
    }
}

fn rows(totals: &mut Totals, stages: &Stages, schedule: &Schedule) -> Vec<Row> {
    let scoring = &schedule.scoring;
    let places = match stages {
        Stages::Single => place(totals, scoring, &|_| 0),
        Stages::RoundsWon(rounds_won) => place(totals, scoring, &|entrant| rounds_won[entrant]),
        Stages::Swiss(rounds) => {
            rounds.add_bye_points(totals, schedule);
            place(totals, scoring, &|_| 0)
        }
        Stages::Pools(places) => overall_places(places),
    };

    let to_row = |place: &Place| row(place, &totals.entrants[&place.entrant], schedule);
    let mut rows: Vec<Row> = places.iter().map(to_row).collect();
    let mut pool_results = pool_results(stages);
    for row in &mut rows {
        match stages {
            Stages::Single => {}
            Stages::RoundsWon(rounds_won) => row.rounds_won = Some(rounds_won[row.entrant]),
            Stages::Swiss(rounds) => row.byes = Some(rounds.byes[row.entrant]),
            Stages::Pools(_) => row.pool = pool_results.remove(&row.entrant),
        }
    }
    rows
}

fn row(place: &Place, total: &EntrantTotal, schedule: &Schedule) -> Row {
    let tie_breaks = schedule.scoring.tie_breaks.iter().flatten().copied();
    Row {
        entrant: place.entrant,
        rank: place.rank,
        tally: total.tally.clone(),
        games: total.tally.games(),
        points: total.points(),
        elo: total.elo,
        mostly_forfeits: 2 * total.games_decided_by_forfeit > total.tally.games(),
        overrun: total.tally.overrun(),
        rounds_won: None,
        byes: None,
        pool: None,
        tie_breaks: tie_breaks.zip(place.tie_breaks.iter().copied()).collect(),
        version: schedule.entrants[place.entrant].version.clone(),
        pseudonym: None,
        against: total.against.clone(),
    }
}

/// The finalists, and then the others by their rank in their pools. Those of different pools have
/// had different opponents, so equal ranks there are equal here.
fn overall_places(places: &PoolPlaces) -> Vec<Place> {
    let is_finalist = |entrant| places.finalists.iter().any(|place| place.entrant == entrant);
    let in_pools = places.pools.iter().flatten();
    let mut others: Vec<&Place> = in_pools.filter(|place| !is_finalist(place.entrant)).collect();
    others.sort_by_key(|place| place.rank);

    let mut overall = places.finalists.clone();
    for tied in others.chunk_by(|left, right| left.rank == right.rank) {
        let rank = overall.len() + 1;
        for &place in tied {
            let mut place = place.clone();
            place.rank = rank;
            overall.push(place);
        }
    }
    overall
}

/// By the entrant's number. It is empty in a format that has no pools.
fn pool_results(stages: &Stages) -> HashMap<usize, PoolResult> {
    let Stages::Pools(places) = stages else { return HashMap::new() };
    let mut results = HashMap::new();
    for (pool, number) in places.pools.iter().zip(1..) {
        for &Place { entrant, rank, points, .. } in pool {
            let in_final = places.finalists.iter().find(|place| place.entrant == entrant);
            let final_points = in_final.map(|place| place.points);
            results.insert(entrant, PoolResult { number, rank, points, final_points });
        }
    }
    results
}
