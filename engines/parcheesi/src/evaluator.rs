//! Uses a network to give each colour's chance of winning from a position.

use turnwire_parcheesi::{AfterRoll, BeforeRoll, Generator, Situation};
use turnwire_search::{Instructions, Network};

use crate::incremental::{Buffers, IncrementalNetwork};
use crate::network::ARCHITECTURE;
use crate::odds::distinct_rolls;
use crate::seats::Seats;

/// A search's limits are checked once in this many evaluations.
const EVALUATIONS_PER_CHECK: u64 = 256;

/// Each colour's chance of winning.
pub(crate) type Chances = [f32; 4];

/// A network, and the buffers that it needs to evaluate positions.
pub(crate) struct Evaluator<'a> {
    /// One for each colour that can be the next to roll. The inputs depend on that colour, so two
    /// positions have few differences only if they share it.
    networks: [IncrementalNetwork<'a>; 4],
    buffers: Buffers,
    /// How many positions it has evaluated.
    pub evaluations: u64,
}

/// A position and its evaluation.
#[derive(Clone, Copy)]
pub(crate) struct Evaluated {
    pub position: BeforeRoll,
    /// Each colour's chance of winning.
    pub chances: Chances,
}

impl<'a> Evaluator<'a> {
    pub fn new(network: &'a Network, instructions: Instructions) -> Self {
        let networks = std::array::from_fn(|_| IncrementalNetwork::new(network, instructions));
        Self { networks, buffers: Buffers::default(), evaluations: 0 }
    }

    /// Each colour's chance of winning from `position`.
    pub fn evaluate(&mut self, position: &BeforeRoll) -> Chances {
        self.evaluations += 1;
        let mut chances = if position.is_over() {
            [1.0, 0.0, 0.0, 0.0]
        } else {
            let network = &mut self.networks[position.color as usize];
            ARCHITECTURE.chances(network.evaluate(&Seats::of(position), &mut self.buffers))
        };

        // Those chances begin with the player who rolls, or who has won. Put green first.
        chances.rotate_right(position.color as usize);

        if position.absent.contains(&true) {
            chances = without_absent(chances, position.absent);
        }
        chances
    }

    /// The position after the turn that the network rates highest for the mover, with no search.
    /// `None` if `should_stop` says so first.
    fn after_best_turn(
        &mut self,
        situation: &Situation,
        generator: &mut Generator,
        should_stop: impl Fn(u64) -> bool,
    ) -> Option<Evaluated> {
        let mover = situation.color as usize;
        let mut best: Option<Evaluated> = None;
        let mut is_stopped = false;
        generator.for_each(situation, |_, board| {
            if is_stopped {
                return;
            }
            let position = BeforeRoll::after_turn(situation, board);
            let chances = self.evaluate(&position);
            let is_better = best.is_none_or(|best| chances[mover] > best.chances[mover]);
            if is_better || position.is_over() {
                best = Some(Evaluated { position, chances });
            }
            let is_check_due = self.evaluations.is_multiple_of(EVALUATIONS_PER_CHECK);
            is_stopped = is_check_due && should_stop(self.evaluations);
        });
        if is_stopped { None } else { best }
    }

    /// The position after a roll in `position` has led to `rolled`, and the best turn is made.
    pub fn after_roll(
        &mut self,
        position: &BeforeRoll,
        rolled: AfterRoll,
        generator: &mut Generator,
    ) -> Evaluated {
        let evaluated = self.after_roll_unless_stopped(position, rolled, generator, |_| false);
        evaluated.expect("there is always a turn, even if it is the pass")
    }

    /// The same, but it gives up if `should_stop` says so. That is asked now and then, with the
    /// number of evaluations so far, since one roll can have 20,000 turns.
    pub fn after_roll_unless_stopped(
        &mut self,
        position: &BeforeRoll,
        rolled: AfterRoll,
        generator: &mut Generator,
        should_stop: impl Fn(u64) -> bool,
    ) -> Option<Evaluated> {
        match rolled {
            AfterRoll::Choose(situation) => {
                self.after_best_turn(&situation, generator, should_stop)
            }
            AfterRoll::Penalty => {
                let position = position.after_penalty();
                Some(Evaluated { position, chances: self.evaluate(&position) })
            }
        }
    }
}

/// The chances after each roll, weighted by how likely it is. `None` as soon as a roll has none.
pub(crate) fn average_over_rolls(
    mut chances_after: impl FnMut(u8) -> Option<Chances>,
) -> Option<Chances> {
    let mut expected = [0.0; 4];
    for (roll, probability) in distinct_rolls() {
        for (sum, chance) in expected.iter_mut().zip(chances_after(roll)?) {
            *sum += probability * chance;
        }
    }
    Some(expected)
}

/// Gives the absent colours no chance, and scales the others' chances to add up to 1.
fn without_absent(chances: Chances, absent: [bool; 4]) -> Chances {
    // The lower bound keeps the total from being zero.
    let present: Chances = std::array::from_fn(|color| {
        if absent[color] { 0.0 } else { chances[color].max(f32::MIN_POSITIVE) }
    });
    let total: f32 = present.iter().sum();
    present.map(|chance| chance / total)
}
