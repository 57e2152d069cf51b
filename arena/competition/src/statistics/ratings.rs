//! Rates many players at once from all the games among them.
//!
//! The model is Bradley and Terry's, in Luce's form for any number of seats. Each player has a
//! *strength*, and wins a game with a chance in proportion to e^strength. A rating in Elo is the
//! strength on another scale, on which that chance is in proportion to 10^(rating / 400).
//!
//! The ratings are the strengths that are most probable, given the results and a weak prior belief
//! that the players are alike. Newton's method finds them as the peak of the log-probability. The
//! sharper that peak is, the narrower are the intervals.

use std::collections::BTreeMap;

use super::estimate::{Estimate, Z_95};

const ELO_PER_STRENGTH: f64 = 400.0 / std::f64::consts::LN_10;
/// The standard deviation of the prior. Without a prior, a perfect score would rate as infinite.
const PRIOR_DEVIATION: f64 = 1000.0 / ELO_PER_STRENGTH;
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
    points_by_player: Vec<f64>,
    /// For each group of players that has met, the points that its games gave out in all.
    points_by_group: BTreeMap<Vec<usize>, f64>,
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
        Self { points_by_player: vec![0.0; players], points_by_group: BTreeMap::new() }
    }

    pub fn add_game(&mut self, seats: &[PlayerPoints]) {
        for seat in seats {
            self.points_by_player[seat.player] += seat.points;
        }

        let mut group: Vec<usize> = seats.iter().map(|seat| seat.player).collect();
        group.sort_unstable();
        let game_points: f64 = seats.iter().map(|seat| seat.points).sum();
        *self.points_by_group.entry(group).or_default() += game_points;
    }

    /// Each player's rating in Elo. The mean of the ratings is 0.
    pub fn estimates(&self) -> Vec<Estimate> {
        let players = self.points_by_player.len();
        let mut strengths = vec![0.0; players];
        let mut covariance = Matrix::new();
        for _ in 0..MAX_NEWTON_STEPS {
            let Derivatives { gradient, information } = self.derivatives(&strengths);
            covariance = inverse(information);
            let step: Vec<f64> = covariance.iter().map(|row| dot_product(row, &gradient)).collect();

            let step_size = step.iter().fold(0.0, |largest, change| change.abs().max(largest));
            let damping = (step_size / MAX_STEP_SIZE).max(1.0);
            for (strength, change) in strengths.iter_mut().zip(step) {
                *strength += change / damping;
            }
            if step_size < TOLERANCE {
                break;
            }
        }

        // Results show only differences in strength, so the mean of the strengths stays as
        // uncertain as the prior made it. Ratings are relative to the mean, so leave that part out.
        let variance_of_mean = PRIOR_DEVIATION.powi(2) / players as f64;
        (0..players)
            .map(|player| rating(strengths[player], covariance[player][player] - variance_of_mean))
            .collect()
    }

    fn derivatives(&self, strengths: &[f64]) -> Derivatives {
        let players = strengths.len();
        let mut gradient = vec![0.0; players];
        let mut information = vec![vec![0.0; players]; players];

        // A player's points pull its strength up, and the prior pulls it towards 0.
        let prior_precision = PRIOR_DEVIATION.powi(-2);
        for player in 0..players {
            gradient[player] = self.points_by_player[player] - prior_precision * strengths[player];
            information[player][player] = prior_precision;
        }

        // The points that a player is expected to take pull its strength down.
        for (group, &group_points) in &self.points_by_group {
            let total_weight: f64 = group.iter().map(|&player| strengths[player].exp()).sum();
            let win_chance = |player: usize| strengths[player].exp() / total_weight;
            for &player in group {
                let expected_points = group_points * win_chance(player);
                gradient[player] -= expected_points;
                information[player][player] += expected_points;
                for &other in group {
                    information[player][other] -= expected_points * win_chance(other);
                }
            }
        }
        Derivatives { gradient, information }
    }
}

/// A strength and its variance, as Elo with an interval.
fn rating(strength: f64, variance: f64) -> Estimate {
    let margin = Z_95 * variance.max(0.0).sqrt();
    let estimate = Estimate { value: strength, low: strength - margin, high: strength + margin };
    estimate.map(|strength| ELO_PER_STRENGTH * strength)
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
    use rand::seq::IndexedRandom;

    use super::*;
    use crate::statistics::testing::assert_covers;

    #[test]
    fn three_wins_in_four_is_191_elo() {
        let mut ratings = Ratings::new(2);
        ratings.add_game(&[
            PlayerPoints { player: 0, points: 7500.0 },
            PlayerPoints { player: 1, points: 2500.0 },
        ]);
        let found = ratings.estimates();
        assert_eq!(format!("{:.1} {:.1}", found[0].value, found[1].value), "95.4 -95.4");
    }

    #[test]
    fn a_rating_from_games_of_four_covers_the_truth() {
        let true_elo = [150.0, 50.0, 0.0, -50.0, -150.0];
        let weight = |&player: &usize| (true_elo[player] / ELO_PER_STRENGTH).exp();
        assert_covers(true_elo[0], |random| {
            let mut ratings = Ratings::new(true_elo.len());
            for game in 0..200 {
                let group = [0, 1, 2, 3].map(|seat| (game + seat) % true_elo.len());
                let winner = *group.choose_weighted(random, weight).unwrap();
                let seats = group
                    .map(|player| PlayerPoints { player, points: f64::from(player == winner) });
                ratings.add_game(&seats);
            }
            ratings.estimates()[0]
        });
    }
}
