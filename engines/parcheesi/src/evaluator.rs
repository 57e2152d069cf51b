//! Uses a network to give each colour's chance of winning from a position.

use std::sync::{Arc, LazyLock};

use turnwire_core::Game;
use turnwire_parcheesi::{AfterRoll, BeforeRoll, Generator, Parcheesi, Situation};
use turnwire_search::chances::{Chances, Network};
use turnwire_search::{FileLayout, Instructions};

use crate::features::{Features, INPUT_COUNT, extract_features};

/// The network that `turnwire train parcheesi` gives with its defaults.
pub(crate) static SHIPPED_NETWORK: LazyLock<Arc<Network>> = LazyLock::new(|| {
    let weights = include_bytes!("weights.bin");
    Arc::new(Network::from_bytes(weights, INPUT_COUNT).expect("the weights fit the inputs"))
});

/// What a weights file for Parcheesi holds.
pub(crate) fn file_layout() -> FileLayout {
    Network::file_layout(Parcheesi::NAME, INPUT_COUNT)
}

/// A network, and the buffer that it needs to evaluate positions.
pub(crate) struct Evaluator<'a> {
    network: &'a Network,
    instructions: Instructions,
    features: Features,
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
        Self { network, instructions, features: Features::new(), evaluations: 0 }
    }

    /// Each colour's chance of winning from `position`.
    pub fn evaluate(&mut self, position: &BeforeRoll) -> Chances {
        self.evaluations += 1;
        let mut chances = if position.is_over() {
            [1.0, 0.0, 0.0, 0.0]
        } else {
            extract_features(position, &mut self.features);
            self.network.evaluate(&self.features, self.instructions)
        };

        // Those chances begin with the player who rolls, or who has won. Put green first.
        chances.rotate_right(position.color as usize);

        if position.absent.contains(&true) {
            chances = without_absent(chances, position.absent);
        }
        chances
    }

    /// The position after the turn that the network rates highest for the mover, with no search.
    pub fn after_best_turn(
        &mut self,
        situation: &Situation,
        generator: &mut Generator,
    ) -> Evaluated {
        let mover = situation.color as usize;
        let mut best: Option<Evaluated> = None;
        generator.for_each(situation, |_, board| {
            let position = BeforeRoll::after_turn(situation, board);
            let chances = self.evaluate(&position);
            let is_better = best.is_none_or(|best| chances[mover] > best.chances[mover]);
            if is_better || position.is_over() {
                best = Some(Evaluated { position, chances });
            }
        });
        best.expect("there is always a turn, even if it is the pass")
    }

    /// The position after a roll in `position` has led to `rolled`, and the best turn is made.
    pub fn after_roll(
        &mut self,
        position: &BeforeRoll,
        rolled: AfterRoll,
        generator: &mut Generator,
    ) -> Evaluated {
        match rolled {
            AfterRoll::Choose(situation) => self.after_best_turn(&situation, generator),
            AfterRoll::Penalty => self.after_penalty(position),
        }
    }

    /// The position after the player in `position` has rolled a third double.
    pub fn after_penalty(&mut self, position: &BeforeRoll) -> Evaluated {
        let position = position.after_penalty();
        Evaluated { position, chances: self.evaluate(&position) }
    }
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
