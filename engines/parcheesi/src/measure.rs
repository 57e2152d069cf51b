//! Measurements of the shipped network: its speed, and how true its chances are.

use std::hint::black_box;
use std::time::{Duration, Instant};

use rand::RngExt;
use turnwire_core::{Budget, SearchLimits, derive_seed, seeded};
use turnwire_parcheesi::{Color, Generator, Situation};
use turnwire_search::Instructions;
use turnwire_search::chances::Chances;

use crate::evaluator::{Evaluator, SHIPPED};
use crate::expectimax::{RankedTurn, rank};
use crate::moment::{Moment, Rolled};

/// Keeps these games apart from any that a network was trained on.
const FRESH: u64 = 0x6d65_6173_7572_6564;

/// Each roll of a game of `best` against itself with its choice, and the winner.
fn self_play(game: u64, nodes: u64) -> (Vec<(Situation, RankedTurn)>, Color) {
    let mut moment = Moment::opening([false; 4]);
    let mut random = seeded(derive_seed(FRESH, game));
    let mut rolls = Vec::new();
    while !moment.is_over() {
        moment = match moment.roll(random.random_range(0..36)) {
            Rolled::Punished(next) => next,
            Rolled::Moves(situation) => {
                let limits =
                    SearchLimits::new(Budget { nodes: Some(nodes), ..Budget::of(Duration::MAX) });
                rolls.push((situation, rank(&situation, &limits, 1).swap_remove(0)));
                rolls[rolls.len() - 1].1.moment
            }
        };
    }
    (rolls, moment.color)
}

/// How many of each thing one thread does in a second.
#[derive(Debug)]
pub struct Speed {
    /// Complete turns generated.
    pub turns: f64,
    /// Positions valued, with the widest instructions that the processor has.
    pub vector_evaluations: f64,
    /// The same with the portable ones.
    pub portable_evaluations: f64,
}

/// Times the generator and the network on the rolls of `games` games.
pub fn speed(games: u64) -> Speed {
    let rolls: Vec<_> = (0..games).flat_map(|game| self_play(game, 0).0).collect();
    let (mut generator, mut turns, began) = (Generator::merging(), 0_u32, Instant::now());
    rolls.iter().for_each(|(situation, _)| {
        generator.for_each(situation, |_, board| turns += u32::from(black_box(board) == board))
    });
    let turns = f64::from(turns) / began.elapsed().as_secs_f64();
    let [vector_evaluations, portable_evaluations] =
        [Instructions::detect(), Instructions::PORTABLE].map(|instructions| {
            let (mut evaluator, began) = (Evaluator::new(&SHIPPED, instructions), Instant::now());
            rolls.iter().for_each(|(_, chosen)| _ = black_box(evaluator.chances(&chosen.moment)));
            rolls.len() as f64 / began.elapsed().as_secs_f64()
        });
    Speed { turns, vector_evaluations, portable_evaluations }
}

/// Stated chances beside what happened.
#[derive(Debug)]
pub struct Calibration {
    /// For each tenth of the range.
    pub tenths: [Tenth; 10],
    /// The mean over positions of the four squared errors.
    pub brier: f64,
    /// The same for a softmax of each colour's total progress, fitted to these very games.
    pub progress_brier: f64,
}

/// The chances that fell in one tenth of the range.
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

/// Has `best` play itself, at `nodes` a move, and checks each chance that it states.
pub fn calibration(games: u64, nodes: u64) -> Calibration {
    let mut tenths = [Tenth::default(); 10];
    let mut stated = Vec::new();
    let mut by_progress = Vec::new();
    for game in 0..games {
        let ((rolls, winner), mut seen) = (self_play(game, nodes), [false; 10]);
        for (_, RankedTurn { moment, chances, .. }) in
            rolls.into_iter().filter(|(_, chosen)| !chosen.moment.is_over())
        {
            for (color, chance) in Color::ALL.into_iter().zip(chances) {
                let index = ((chance * 10.0) as usize).min(9);
                let Tenth { games, chances, stated, won } = &mut tenths[index];
                *games += u64::from(!std::mem::replace(&mut seen[index], true));
                (*chances, *stated, *won) =
                    (*chances + 1, *stated + f64::from(chance), *won + u64::from(color == winner));
            }
            stated.push((chances, winner));
            by_progress.push((
                Color::ALL
                    .map(|color| moment.board.progress(color).map(f32::from).iter().sum::<f32>()),
                winner,
            ));
        }
    }
    let fitted = |slope: u8| {
        brier(by_progress.iter().map(|&(totals, winner)| {
            (softmax(totals.map(|total| total * f32::from(slope) / 2000.0)), winner)
        }))
    };
    Calibration {
        tenths,
        brier: brier(stated.into_iter()),
        progress_brier: (1..=120).map(fitted).fold(f64::MAX, f64::min),
    }
}

fn softmax(logits: [f32; 4]) -> Chances {
    let odds = logits.map(f32::exp);
    odds.map(|one| one / odds.iter().sum::<f32>())
}

fn brier(forecasts: impl ExactSizeIterator<Item = (Chances, Color)>) -> f64 {
    let count = forecasts.len() as f64;
    let errors = forecasts.flat_map(|(chances, winner)| {
        Color::ALL.map(|color| f64::from(chances[color as usize]) - f64::from(color == winner))
    });
    errors.map(|error| error * error).sum::<f64>() / count
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_portable_path_gives_the_same_bits() {
        let [mut vector, mut portable] = [Instructions::detect(), Instructions::PORTABLE]
            .map(|instructions| Evaluator::new(&SHIPPED, instructions));
        for (_, chosen) in (0..3).flat_map(|game| self_play(game, 0).0) {
            assert_eq!(
                vector.chances(&chosen.moment).map(f32::to_bits),
                portable.chances(&chosen.moment).map(f32::to_bits)
            );
        }
    }

    #[test]
    fn the_network_knows_more_than_the_pawns_progress() {
        let Calibration { brier, progress_brier, .. } = calibration(60, 0);
        assert!(brier < progress_brier, "{brier} against {progress_brier}");
    }
}
