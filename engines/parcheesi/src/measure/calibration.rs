//! Compares the chances that the engine states with who really wins.

use turnwire_parcheesi::{Board, Color};

use super::sample_game::SampleGame;
use crate::evaluator::Chances;

/// The baseline's slopes are the first [`SLOPES_TRIED`] multiples of `1 / SLOPE_DIVISOR`.
const SLOPES_TRIED: u8 = 120;
const SLOPE_DIVISOR: f32 = 2000.0;

/// Stated chances beside what happened.
#[derive(Debug)]
pub struct Calibration {
    /// The chances from 0 to 10%, those from 10 to 20%, and so on.
    pub tenths: [Tenth; 10],
    /// The Brier score: the sum of the four colours' squared errors, averaged over positions.
    pub brier: f64,
    /// The Brier score of a baseline: a softmax of each colour's total progress, whose slope is
    /// fitted to these same games.
    pub progress_brier: f64,
}

/// The chances that fell in one tenth of the range from 0 to 1.
#[derive(Clone, Copy, Debug, Default)]
pub struct Tenth {
    /// How many games they came from.
    pub games: u64,
    /// How many there were.
    pub chances: u64,
    /// Their sum.
    pub stated: f64,
    /// How many came true.
    pub won: u64,
}

/// What the engine predicted in one position, and what happened.
struct Prediction {
    chances: Chances,
    /// Each colour's total progress, which is all that the baseline sees.
    total_progress: [f32; 4],
    winner: Color,
}

/// Has `best` play itself, at `nodes` a move, and checks each chance that it states.
pub fn calibration(games: u64, nodes: u64) -> Calibration {
    let mut tenths = [Tenth::default(); 10];
    let mut predictions = Vec::new();
    for number in 0..games {
        let game_predictions = predictions_in(SampleGame::play(number, nodes));
        add_game_to_tenths(&mut tenths, &game_predictions);
        predictions.extend(game_predictions);
    }

    Calibration {
        tenths,
        brier: brier_score(&predictions, |prediction| prediction.chances),
        progress_brier: best_baseline_score(&predictions),
    }
}

/// The engine's prediction after each turn but the winning one.
fn predictions_in(game: SampleGame) -> Vec<Prediction> {
    let mut predictions = Vec::new();
    for decision in game.decisions {
        let chosen = decision.chosen;
        if !chosen.position.is_over() {
            predictions.push(Prediction {
                chances: chosen.chances,
                total_progress: total_progress(chosen.board()),
                winner: game.winner,
            });
        }
    }
    predictions
}

fn total_progress(board: &Board) -> [f32; 4] {
    Color::ALL.map(|color| board.progress(color).map(f32::from).iter().sum())
}

fn add_game_to_tenths(tenths: &mut [Tenth; 10], predictions: &[Prediction]) {
    let mut has_counted_game = [false; 10];
    for prediction in predictions {
        for (color, chance) in Color::ALL.into_iter().zip(prediction.chances) {
            let index = ((chance * 10.0) as usize).min(9);
            let tenth = &mut tenths[index];
            tenth.chances += 1;
            tenth.stated += f64::from(chance);
            tenth.won += u64::from(color == prediction.winner);
            if !has_counted_game[index] {
                has_counted_game[index] = true;
                tenth.games += 1;
            }
        }
    }
}

/// The baseline's lowest Brier score, over all the slopes that are tried.
fn best_baseline_score(predictions: &[Prediction]) -> f64 {
    let mut best = f64::MAX;
    for slope in (1..=SLOPES_TRIED).map(f32::from) {
        let score = brier_score(predictions, |prediction| {
            softmax(prediction.total_progress.map(|total| total * slope / SLOPE_DIVISOR))
        });
        best = best.min(score);
    }
    best
}

fn softmax(logits: [f32; 4]) -> Chances {
    let odds = logits.map(f32::exp);
    let total: f32 = odds.iter().sum();
    odds.map(|odds| odds / total)
}

/// The Brier score of the chances that `chances_of` gives for each position.
fn brier_score(predictions: &[Prediction], chances_of: impl Fn(&Prediction) -> Chances) -> f64 {
    let mut squared_errors = 0.0;
    for prediction in predictions {
        for (color, chance) in Color::ALL.into_iter().zip(chances_of(prediction)) {
            let error = f64::from(chance) - f64::from(color == prediction.winner);
            squared_errors += error * error;
        }
    }
    squared_errors / predictions.len() as f64
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_network_predicts_better_than_progress_alone() {
        let Calibration { brier, progress_brier, .. } = calibration(60, 0);
        assert!(brier < progress_brier, "{brier} against {progress_brier}");
    }
}
