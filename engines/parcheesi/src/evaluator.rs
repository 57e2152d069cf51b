use std::sync::LazyLock;

use turnwire_parcheesi::{Generator, Situation};
use turnwire_search::Instructions;
use turnwire_search::chances::{Chances, Network};

use crate::features::{Features, INPUTS, features};
use crate::moment::Moment;

/// What `turnwire train parcheesi` gives with its defaults.
pub(crate) static SHIPPED: LazyLock<Network> = LazyLock::new(|| {
    Network::from_bytes(include_bytes!("weights.bin"), INPUTS).expect("the weights fit the inputs")
});

/// A network, with the room that it needs to value moments. Its chances are by colour.
pub(crate) struct Evaluator<'a> {
    network: &'a Network,
    instructions: Instructions,
    features: Features,
    /// How many moments it has valued.
    pub evaluations: u64,
}

impl<'a> Evaluator<'a> {
    pub fn new(network: &'a Network, instructions: Instructions) -> Self {
        Self { network, instructions, features: Features::new(), evaluations: 0 }
    }

    pub fn chances(&mut self, moment: &Moment) -> Chances {
        self.evaluations += 1;
        let mut chances = if moment.is_over() {
            [1.0, 0.0, 0.0, 0.0]
        } else {
            features(moment, &mut self.features);
            self.network.evaluate(&self.features, self.instructions)
        };
        chances.rotate_right(moment.color as usize);
        if moment.absent.contains(&true) {
            let present: Chances = std::array::from_fn(|color| {
                if moment.absent[color] { 0.0 } else { chances[color].max(f32::MIN_POSITIVE) }
            });
            chances = present.map(|chance| chance / present.iter().sum::<f32>());
        }
        chances
    }

    /// The moment that the mover likes best, of those that its turns lead to.
    pub fn greedy(
        &mut self,
        situation: &Situation,
        generator: &mut Generator,
    ) -> (Moment, Chances) {
        let (mover, mut best) = (situation.color as usize, None::<(Moment, Chances)>);
        generator.for_each(situation, |_, board| {
            let moment = Moment::after(situation, board);
            let chances = self.chances(&moment);
            if moment.is_over() || best.is_none_or(|(_, best)| chances[mover] > best[mover]) {
                best = Some((moment, chances));
            }
        });
        best.expect("a pass is a turn too")
    }
}
