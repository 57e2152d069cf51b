use std::collections::BTreeMap;

use super::{Estimate, Z};

const ELO_PER_UNIT: f64 = 400.0 / std::f64::consts::LN_10;
/// A weak belief that players are alike, which keeps a perfect score finite.
const PRIOR_DEVIATION: f64 = 1000.0 / ELO_PER_UNIT;
const LONGEST_STEP: f64 = 1.0;

/// Ratings by the Bradley-Terry model, in Luce's form for any number of seats: at a table, each
/// player wins in proportion to 10^(rating / 400).
pub(crate) struct Ratings {
    points: Vec<f64>,
    /// The points that were at stake at each set of players.
    tables: BTreeMap<Vec<usize>, f64>,
}

impl Ratings {
    pub fn new(players: usize) -> Self {
        Self { points: vec![0.0; players], tables: BTreeMap::new() }
    }

    /// Adds one game: each player's index, and its points.
    pub fn add(&mut self, game: &[(usize, f64)]) {
        game.iter().for_each(|&(player, points)| self.points[player] += points);
        let mut players: Vec<usize> = game.iter().map(|&(player, _)| player).collect();
        players.sort_unstable();
        *self.tables.entry(players).or_default() +=
            game.iter().map(|&(_, points)| points).sum::<f64>();
    }

    /// Each player's Elo, with the mean at 0, by Newton's method.
    pub fn estimates(&self) -> Vec<Estimate> {
        let (mut strengths, mut covariance) = (vec![0.0; self.points.len()], Vec::new());
        for _ in 0..100 {
            let (gradient, information) = self.slopes(&strengths);
            covariance = inverse(information);
            let step: Vec<f64> = covariance
                .iter()
                .map(|row| row.iter().zip(&gradient).map(|(a, b)| a * b).sum())
                .collect();
            let longest = step.iter().fold(0.0, |longest, step| step.abs().max(longest));
            strengths
                .iter_mut()
                .zip(step)
                .for_each(|(strength, step)| *strength += step / (longest / LONGEST_STEP).max(1.0));
            if longest < 1e-9 {
                break;
            }
        }
        // Results say nothing of the mean, so its share of the variance is the prior's alone.
        let of_the_mean = PRIOR_DEVIATION.powi(2) / strengths.len() as f64;
        let estimate = |(player, strength): (usize, f64)| {
            let margin = Z * (covariance[player][player] - of_the_mean).max(0.0).sqrt();
            let [value, low, high] =
                [0.0, -margin, margin].map(|offset| ELO_PER_UNIT * (strength + offset));
            Estimate { value, low, high }
        };
        strengths.into_iter().enumerate().map(estimate).collect()
    }

    /// The log-posterior's gradient, and the negative of its Hessian.
    fn slopes(&self, strengths: &[f64]) -> (Vec<f64>, Vec<Vec<f64>>) {
        let precision = PRIOR_DEVIATION.powi(-2);
        let mut gradient: Vec<f64> = self
            .points
            .iter()
            .zip(strengths)
            .map(|(points, strength)| points - precision * strength)
            .collect();
        let mut information = vec![vec![0.0; strengths.len()]; strengths.len()];
        information.iter_mut().enumerate().for_each(|(player, row)| row[player] = precision);
        for (players, &stake) in &self.tables {
            let total: f64 = players.iter().map(|&player| strengths[player].exp()).sum();
            let chance = |player: usize| strengths[player].exp() / total;
            for &player in players {
                gradient[player] -= stake * chance(player);
                information[player][player] += stake * chance(player);
                players.iter().for_each(|&other| {
                    information[player][other] -= stake * chance(player) * chance(other)
                });
            }
        }
        (gradient, information)
    }
}

/// Gauss-Jordan in place. The matrix is positive definite, so no pivot is zero.
fn inverse(mut matrix: Vec<Vec<f64>>) -> Vec<Vec<f64>> {
    for pivot in 0..matrix.len() {
        let scale = std::mem::replace(&mut matrix[pivot][pivot], 1.0);
        matrix[pivot].iter_mut().for_each(|entry| *entry /= scale);
        let pivot_row = matrix[pivot].clone();
        for (_, row) in matrix.iter_mut().enumerate().filter(|&(index, _)| index != pivot) {
            let factor = std::mem::take(&mut row[pivot]);
            row.iter_mut().zip(&pivot_row).for_each(|(entry, above)| *entry -= factor * above);
        }
    }
    matrix
}

#[cfg(test)]
mod tests {
    use rand::seq::IndexedRandom;

    use super::*;
    use crate::statistics::tests::assert_covers;

    #[test]
    fn three_wins_in_four_is_191_elo() {
        let mut ratings = Ratings::new(2);
        ratings.add(&[(0, 7500.0), (1, 2500.0)]);
        let found = ratings.estimates();
        assert_eq!(format!("{:.1} {:.1}", found[0].value, found[1].value), "95.4 -95.4");
    }

    #[test]
    fn a_rating_at_tables_of_four_covers_the_truth() {
        let truth = [150.0, 50.0, 0.0, -50.0, -150.0];
        assert_covers(truth[0], |random| {
            let mut ratings = Ratings::new(truth.len());
            for game in 0..200 {
                let table = [0, 1, 2, 3].map(|seat| (game + seat) % truth.len());
                let winner = *table
                    .choose_weighted(random, |&player| (truth[player] / ELO_PER_UNIT).exp())
                    .unwrap();
                ratings.add(&table.map(|player| (player, f64::from(player == winner))));
            }
            ratings.estimates()[0]
        });
    }
}
