//! Rates many players at once from all the games among them.
//!
//! The model is Bradley and Terry's, in Luce's form for any number of seats. Each player has a
//! *strength*, and wins a game with a chance in proportion to e^strength. A rating in Elo is the
//! strength on another scale, on which that chance is in proportion to 10^(rating / 400).
//!
//! The ratings are the strengths that are most probable, given the results and a weak prior belief
//! that the players are alike. Newton's method finds them as the peak of the log-probability.
//!
//! Every game counts towards the ratings, but a repeated one does not narrow their intervals.

use std::collections::BTreeMap;

use super::estimate::Estimate;
use super::rating_intervals::{Opponents, PlayerEvidence, mean_weights};
use super::repeats::Repeats;

const ELO_PER_STRENGTH: f64 = 400.0 / std::f64::consts::LN_10;
/// The standard deviation of the prior. Without a prior, a perfect score would rate as infinite.
const PRIOR_DEVIATION: f64 = 1000.0 / ELO_PER_STRENGTH;
const PRIOR_INFORMATION: f64 = 1.0 / (PRIOR_DEVIATION * PRIOR_DEVIATION);
const MAX_NEWTON_STEPS: usize = 100;
/// The most that one step may change a strength. A longer step could overshoot the peak.
const MAX_STEP_SIZE: f64 = 1.0;
/// The search ends once no strength changes by this much.
const TOLERANCE: f64 = 1e-9;

/// A square matrix, as a list of rows.
type Matrix = Vec<Vec<f64>>;

/// The points that one player took from one game.
#[derive(Clone, Copy)]
pub(crate) struct PlayerPoints {
    /// The player's index.
    pub player: usize,
    pub points: f64,
}

/// All that the ratings need to know of the games so far.
pub(crate) struct Ratings {
    players: usize,
    /// By the group's members, in rising order.
    groups: BTreeMap<Vec<usize>, GroupResults>,
}

/// The games of one group of players.
#[derive(Default)]
struct GroupResults {
    /// The points of each member.
    points: Vec<f64>,
    repeats: Repeats,
}

/// The shape of the log-probability at some strengths.
struct Derivatives {
    /// Its slope along each player's strength.
    gradient: Vec<f64>,
    /// How sharply it curves down: the negative of its matrix of second derivatives.
    information: Matrix,
}

impl Ratings {
    pub fn new(players: usize) -> Self {
        Self { players, groups: BTreeMap::new() }
    }

    /// Adds a game, whose `seats` are in the order of play.
    pub fn add_game(&mut self, seats: &[PlayerPoints], moves_hash: u64) {
        let seating: Vec<usize> = seats.iter().map(|seat| seat.player).collect();
        let mut members = seats.to_vec();
        members.sort_unstable_by_key(|member| member.player);

        let group = members.iter().map(|member| member.player).collect();
        let results = self.groups.entry(group).or_default();
        results.repeats.add(moves_hash, seating);
        results.points.resize(members.len(), 0.0);
        for (points, member) in results.points.iter_mut().zip(members) {
            *points += member.points;
        }
    }

    pub fn distinct_games(&self) -> u64 {
        self.groups.values().map(|results| results.repeats.distinct_games()).sum()
    }

    /// Each player's rating in Elo. The mean of the ratings is 0.
    pub fn estimates(&self) -> Vec<Estimate> {
        let strengths = self.most_probable_strengths();
        let scales = self.interval_scales(&strengths);
        let evidence = self.evidence(&strengths);
        let rating = |player: usize| {
            let estimate = evidence[player].estimate(strengths[player], scales[player]);
            estimate.map(|strength| ELO_PER_STRENGTH * strength)
        };
        (0..self.players).map(rating).collect()
    }

    fn most_probable_strengths(&self) -> Vec<f64> {
        let mut strengths = vec![0.0; self.players];
        for _ in 0..MAX_NEWTON_STEPS {
            let Derivatives { gradient, information } = self.derivatives(&strengths, |_| 1.0);
            let step = product(&inverse(information), &gradient);

            let step_size = step.iter().fold(0.0, |largest, change| change.abs().max(largest));
            let damping = (step_size / MAX_STEP_SIZE).max(1.0);
            for (strength, change) in strengths.iter_mut().zip(step) {
                *strength += change / damping;
            }
            if step_size < TOLERANCE {
                break;
            }
        }
        strengths
    }

    /// For each player, the standard error of its lead over the mean, divided by the standard
    /// error that its strength would have if all the others were known.
    fn interval_scales(&self, strengths: &[f64]) -> Vec<f64> {
        let information = self.derivatives(strengths, Repeats::game_weight).information;
        let own: Vec<f64> = (0..self.players).map(|player| information[player][player]).collect();
        let weights = mean_weights(&information_from_games(&information));

        let covariance = inverse(information);
        let with_mean = product(&covariance, &weights);
        let variance_of_mean = dot_product(&weights, &with_mean);
        let scale = |player: usize| {
            let variance = covariance[player][player] - 2.0 * with_mean[player] + variance_of_mean;
            (variance.max(0.0) * own[player]).sqrt()
        };
        (0..self.players).map(scale).collect()
    }

    /// Each player's games, with the repeats weighted down.
    fn evidence(&self, strengths: &[f64]) -> Vec<PlayerEvidence> {
        let mut evidence = vec![PlayerEvidence::default(); self.players];
        for (group, results) in &self.groups {
            let game_weight = results.repeats.game_weight();
            let group_points: f64 = results.points.iter().sum();
            for (&player, &own_points) in group.iter().zip(&results.points) {
                let others = group.iter().filter(|&&other| other != player);
                let weight = others.map(|&other| strengths[other].exp()).sum();

                let evidence = &mut evidence[player];
                evidence.points_taken += game_weight * own_points;
                evidence.points_conceded += game_weight * (group_points - own_points);
                evidence.opponents.push(Opponents { points: game_weight * group_points, weight });
            }
        }
        evidence
    }

    /// `game_weight` says how much each game of a group counts.
    fn derivatives(&self, strengths: &[f64], game_weight: fn(&Repeats) -> f64) -> Derivatives {
        let mut gradient = vec![0.0; self.players];
        let mut information = vec![vec![0.0; self.players]; self.players];

        // The prior pulls each strength towards 0.
        for player in 0..self.players {
            gradient[player] = -PRIOR_INFORMATION * strengths[player];
            information[player][player] = PRIOR_INFORMATION;
        }

        // A player's points pull its strength up, and those that it is expected to take pull down.
        for (group, results) in &self.groups {
            let game_weight = game_weight(&results.repeats);
            let group_points = game_weight * results.points.iter().sum::<f64>();
            let total_weight: f64 = group.iter().map(|&player| strengths[player].exp()).sum();
            let win_chance = |player: usize| strengths[player].exp() / total_weight;
            for (&player, points) in group.iter().zip(&results.points) {
                let expected_points = group_points * win_chance(player);
                gradient[player] += game_weight * points - expected_points;
                information[player][player] += expected_points;
                for &other in group {
                    information[player][other] -= expected_points * win_chance(other);
                }
            }
        }
        Derivatives { gradient, information }
    }
}

/// How much the games alone say of each player's strength.
fn information_from_games(information: &Matrix) -> Vec<f64> {
    information.iter().enumerate().map(|(player, row)| row[player] - PRIOR_INFORMATION).collect()
}

fn product(matrix: &Matrix, vector: &[f64]) -> Vec<f64> {
    matrix.iter().map(|row| dot_product(row, vector)).collect()
}

fn dot_product(left: &[f64], right: &[f64]) -> f64 {
    left.iter().zip(right).map(|(x, y)| x * y).sum()
}

/// Inverts a matrix by Gauss-Jordan elimination. It must be positive definite, so that no pivot is
/// zero. The work is done in place: each column, once cleared, holds a column of the inverse.
fn inverse(mut matrix: Matrix) -> Matrix {
    for pivot in 0..matrix.len() {
        let pivot_value = matrix[pivot][pivot];
        matrix[pivot][pivot] = 1.0;
        for entry in &mut matrix[pivot] {
            *entry /= pivot_value;
        }

        let pivot_row = matrix[pivot].clone();
        for (index, row) in matrix.iter_mut().enumerate() {
            if index == pivot {
                continue;
            }
            let factor = row[pivot];
            row[pivot] = 0.0;
            for (entry, pivot_entry) in row.iter_mut().zip(&pivot_row) {
                *entry -= factor * pivot_entry;
            }
        }
    }
    matrix
}

#[cfg(test)]
mod tests {
    use rand::RngExt;
    use rand::seq::IndexedRandom;
    use turnwire_core::Random;

    use super::*;
    use crate::statistics::set_scores::elo_from_score;
    use crate::statistics::testing::{assert_covers_every_score, coverage};

    fn win(winner: usize, loser: usize) -> [PlayerPoints; 2] {
        [PlayerPoints { player: winner, points: 1.0 }, PlayerPoints { player: loser, points: 0.0 }]
    }

    /// The ratings after distinct games. Each result is a winner, a loser, and how often.
    fn rate(players: usize, results: &[(usize, usize, u64)]) -> Vec<Estimate> {
        let mut ratings = Ratings::new(players);
        for &(winner, loser, games) in results {
            for game in 0..games {
                ratings.add_game(&win(winner, loser), game);
            }
        }
        ratings.estimates()
    }

    fn width(estimate: Estimate) -> f64 {
        estimate.high - estimate.low
    }

    #[test]
    fn three_wins_in_four_is_191_elo() {
        let found = rate(2, &[(0, 1, 7500), (1, 0, 2500)]);
        assert_eq!(format!("{:.1} {:.1}", found[0].value, found[1].value), "95.4 -95.4");
    }

    #[test]
    fn a_perfect_score_has_an_open_end_and_no_games_give_two() {
        let found = rate(3, &[(0, 1, 20)]);
        assert!(found[0].low > 0.0 && found[0].high == f64::INFINITY, "{found:?}");
        assert!(found[1].low == f64::NEG_INFINITY && found[1].high < 0.0, "{found:?}");
        assert_eq!((found[2].low, found[2].high), (f64::NEG_INFINITY, f64::INFINITY));
    }

    #[test]
    fn a_player_that_tells_nothing_does_not_widen_the_others_intervals() {
        for games in [1, 5, 100] {
            let among_three = [(0, 1, 3), (1, 0, 2), (0, 2, 4), (2, 0, 1), (1, 2, 3), (2, 1, 2)]
                .map(|(winner, loser, share)| (winner, loser, share * games));
            let always_loses = [0, 1, 2].map(|other| (other, 3, 5 * games));
            let always_wins = [0, 1, 2].map(|other| (3, other, 5 * games));

            let alone = rate(3, &among_three);
            for fourth in [&always_loses[..], &always_wins, &[]] {
                let together = rate(4, &[&among_three, fourth].concat());
                for (&alone, &together) in alone.iter().zip(&together) {
                    let ratio = width(together) / width(alone);
                    assert!((0.95..1.03).contains(&ratio), "{alone:?} and {together:?}");
                }
            }
        }
    }

    #[test]
    fn repeats_do_not_narrow_an_interval() {
        let mut ratings = Ratings::new(2);
        for _ in 0..50 {
            ratings.add_game(&win(0, 1), 1);
            ratings.add_game(&win(1, 0), 2);
        }
        let once = rate(2, &[(0, 1, 1), (1, 0, 1)]);
        assert_eq!(ratings.distinct_games(), 2);
        assert!((width(ratings.estimates()[0]) - width(once[0])).abs() < 0.1);
    }

    #[test]
    fn the_ratings_of_two_cover_the_truth() {
        assert_covers_every_score(
            |score| elo_from_score(score) / 2.0,
            |random, games, score| {
                let wins = (0..games).filter(|_| random.random_bool(score)).count() as u64;
                rate(2, &[(0, 1, wins), (1, 0, games - wins)])[0]
            },
        );
    }

    const TRUE_ELO: [f64; 5] = [300.0, 100.0, 0.0, -150.0, -250.0];

    /// The first player's rating after `games` of `seats` players, who take turns to sit out.
    ///
    /// Only differences of ratings mean anything. So the result is shifted until the weighted mean
    /// that the intervals are measured from is the true one.
    fn rate_simulated(random: &mut Random, seats: usize, games: usize) -> Estimate {
        let weight = |&player: &usize| (TRUE_ELO[player] / ELO_PER_STRENGTH).exp();
        let mut ratings = Ratings::new(TRUE_ELO.len());
        for game in 0..games {
            let stride = 1 + game / TRUE_ELO.len() % 2;
            let player_in = |seat: usize| (game + seat * stride) % TRUE_ELO.len();
            let group: Vec<usize> = (0..seats).map(player_in).collect();
            let winner = *group.choose_weighted(random, weight).unwrap();
            let result = |player| PlayerPoints { player, points: f64::from(player == winner) };
            ratings.add_game(&Vec::from_iter(group.into_iter().map(result)), game as u64);
        }

        let strengths = ratings.most_probable_strengths();
        let information = ratings.derivatives(&strengths, Repeats::game_weight).information;
        let weights = mean_weights(&information_from_games(&information));
        let shift =
            dot_product(&weights, &TRUE_ELO) - ELO_PER_STRENGTH * dot_product(&weights, &strengths);
        ratings.estimates()[0].map(|elo| elo + shift)
    }

    #[test]
    fn a_rating_among_five_covers_the_truth_in_games_of_two_and_of_four() {
        for seats in [2, 4] {
            for (games, expected) in [(10, 0.936..=1.0), (40, 0.936..=1.0), (400, 0.936..=0.98)] {
                let covered = coverage(TRUE_ELO[0], |random| rate_simulated(random, seats, games));
                assert!(expected.contains(&covered), "{covered} in {games} games of {seats}");
            }
        }
    }
}
