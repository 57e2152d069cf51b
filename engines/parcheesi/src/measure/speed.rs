//! Times the turn generator and the network.

use std::hint::black_box;
use std::time::Instant;

use turnwire_parcheesi::Generator;
use turnwire_search::Instructions;

use super::sample_game::{Decision, SampleGame};
use crate::evaluator::Evaluator;
use crate::network::BEST_NETWORK;

/// How many of each thing one thread does in a second.
#[derive(Debug)]
pub struct Speed {
    /// Complete turns generated.
    pub turns: f64,
    /// Positions evaluated, with the widest instructions that the processor has.
    pub vector_evaluations: f64,
    /// Positions evaluated, with the instructions that every processor has.
    pub portable_evaluations: f64,
}

/// Times the generator and the network on the rolls of `games` games.
pub fn speed(games: u64) -> Speed {
    let decisions = sample_decisions(games);
    Speed {
        turns: turns_per_second(&decisions),
        vector_evaluations: evaluations_per_second(&decisions, Instructions::detect()),
        portable_evaluations: evaluations_per_second(&decisions, Instructions::PORTABLE),
    }
}

/// The decisions of `games` games that are played with no search.
fn sample_decisions(games: u64) -> Vec<Decision> {
    (0..games).flat_map(|number| SampleGame::play(number, 0).decisions).collect()
}

fn turns_per_second(decisions: &[Decision]) -> f64 {
    let mut generator = Generator::merging();
    let mut turns = 0_u32;

    let started = Instant::now();
    for decision in decisions {
        generator.for_each(&decision.situation, |_, board| {
            black_box(board);
            turns += 1;
        });
    }
    f64::from(turns) / started.elapsed().as_secs_f64()
}

fn evaluations_per_second(decisions: &[Decision], instructions: Instructions) -> f64 {
    let mut evaluator = Evaluator::new(&BEST_NETWORK, instructions);

    let started = Instant::now();
    for decision in decisions {
        black_box(evaluator.evaluate(&decision.chosen.position));
    }
    decisions.len() as f64 / started.elapsed().as_secs_f64()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn neither_the_instructions_nor_earlier_positions_change_an_evaluation() {
        for instructions in Instructions::available() {
            let mut incremental = Evaluator::new(&BEST_NETWORK, instructions);
            for decision in sample_decisions(3) {
                let mut from_scratch = Evaluator::new(&BEST_NETWORK, Instructions::PORTABLE);
                let position = &decision.chosen.position;
                assert_eq!(
                    incremental.evaluate(position).map(f32::to_bits),
                    from_scratch.evaluate(position).map(f32::to_bits)
                );
            }
        }
    }
}
