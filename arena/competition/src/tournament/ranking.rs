//! Computes a tournament's standings from the results of its games.

use std::cmp::Ordering;
use std::collections::HashMap;

use rustc_hash::FxHashMap;
use turnwire_store::{SeatResult, TournamentResults};

use super::schedule::Schedule;
use super::standings::{HeadToHead, Row, Standings};
use crate::statistics::{PlayerPoints, Ratings};
use crate::tally::{Tally, points};

/// The standings after those of the scheduled games that have a result.
pub(super) fn compute_standings(
    tournament: String,
    game: &'static str,
    schedule: &Schedule,
    results: &TournamentResults,
) -> Standings {
    let known = schedule.known_games(results);
    let mut totals = Totals::new(&schedule.names);
    for scheduled in &known.games {
        if let Some(seats) = results.get(&scheduled.label) {
            totals.add_game(seats);
        }
    }

    let mut players = totals.unranked_rows(known.rounds_won.as_deref());
    sort_and_rank(&mut players);
    Standings {
        tournament,
        game,
        games: totals.games,
        unplayed: known.games.len() - totals.games,
        players,
        head_to_head: totals.head_to_head,
    }
}

/// What the games so far add up to. Each list has one item for each entrant.
struct Totals<'a> {
    entrant_by_name: HashMap<&'a str, usize>,
    games: usize,
    tallies: Vec<Tally>,
    points: Vec<f64>,
    ratings: Ratings,
    head_to_head: FxHashMap<(usize, usize), HeadToHead>,
}

impl<'a> Totals<'a> {
    fn new(names: &'a [String]) -> Self {
        Self {
            entrant_by_name: names.iter().map(String::as_str).zip(0..).collect(),
            games: 0,
            tallies: names.iter().map(|name| Tally::new(name)).collect(),
            points: vec![0.0; names.len()],
            ratings: Ratings::new(names.len()),
            head_to_head: FxHashMap::default(),
        }
    }

    fn add_game(&mut self, seats: &[SeatResult]) {
        let mut game = Vec::with_capacity(seats.len());
        for seat in seats {
            let Some(&player) = self.entrant_by_name.get(seat.player.as_str()) else { continue };
            let points = points(seat.score, seats.len());
            self.tallies[player].add(seat.score, seat.forfeit_kind);
            self.points[player] += points;
            game.push(PlayerPoints { player, points });
        }

        self.games += 1;
        self.ratings.add_game(&game);
        self.add_head_to_head(&game);
    }

    fn add_head_to_head(&mut self, game: &[PlayerPoints]) {
        for own in game {
            for opponent in game.iter().filter(|other| other.player != own.player) {
                let record = self.head_to_head.entry((own.player, opponent.player)).or_default();
                match own.points.total_cmp(&opponent.points) {
                    Ordering::Less => record.behind += 1,
                    Ordering::Equal => record.level += 1,
                    Ordering::Greater => record.ahead += 1,
                }
            }
        }
    }

    fn unranked_rows(&self, rounds_won: Option<&[u32]>) -> Vec<Row> {
        let mut rows = Vec::new();
        for (entrant, elo) in self.ratings.estimates().into_iter().enumerate() {
            let tally = &self.tallies[entrant];
            rows.push(Row {
                entrant,
                rank: 0,
                tally: tally.clone(),
                games: tally.games(),
                points: self.points[entrant],
                elo: elo.map(round_to_tenth),
                rounds_won: rounds_won.map(|rounds| rounds[entrant]),
            });
        }
        rows
    }
}

/// Rounds a rating, so that noise in its last digits cannot break a tie.
fn round_to_tenth(elo: f64) -> f64 {
    // Adding 0 turns -0 into 0.
    (elo * 10.0).round() / 10.0 + 0.0
}

/// Puts the best first, and numbers the rows from 1. Tied rows share a rank.
fn sort_and_rank(rows: &mut [Row]) {
    rows.sort_by(best_first);
    for index in 0..rows.len() {
        let rows_ahead = rows.partition_point(|other| best_first(other, &rows[index]).is_lt());
        rows[index].rank = rows_ahead + 1;
    }
}

/// Orders rows by the rounds won in an elimination, and then by rating.
fn best_first(left: &Row, right: &Row) -> Ordering {
    let by_rounds = right.rounds_won.cmp(&left.rounds_won);
    let by_rating = right.elo.value.total_cmp(&left.elo.value);
    by_rounds.then(by_rating)
}
