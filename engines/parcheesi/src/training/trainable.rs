//! Parcheesi as the shared training sees it.

use std::sync::Arc;

use turnwire_core::seeded;
use turnwire_search::{
    Architecture, Example, Network, Sample, SelfPlayOptions, Trainable, TrainingDefaults,
};

use super::examples::examples_of_game;
use super::self_play::{GameRunner, Player};
use crate::features::{NO_FEATURES, extract_features};
use crate::heuristic;
use crate::network::ARCHITECTURE;
use crate::seats::{SEATS, Seats};

/// How Parcheesi's network is trained.
pub fn training() -> Box<dyn Trainable> {
    Box::new(Training)
}

/// An example's labels are the seats' chances of winning.
struct Training;

impl Trainable for Training {
    fn architecture(&self) -> &'static Architecture {
        ARCHITECTURE
    }

    fn defaults(&self) -> TrainingDefaults {
        TrainingDefaults { games: 50_000, width: 256, nodes: None, learning_rate: 1e-3 }
    }

    fn play_game(
        &self,
        network: &Arc<Network>,
        seed: u64,
        options: SelfPlayOptions,
    ) -> Vec<Example> {
        examples_of_game(network, options.is_network_new, &mut seeded(seed))
    }

    /// The network plays with no search against three `heuristic`s, once in each seat.
    fn play_test(&self, network: &Arc<Network>, _: &Arc<Network>, seed: u64, _nodes: u64) -> f32 {
        let mut runner = GameRunner::new(network);
        let mut random = seeded(seed);
        let mut wins = 0;
        for seat in 0..SEATS {
            let mut players = [Player::Engine(heuristic::choose); SEATS];
            players[seat] = Player::Network;
            let game = runner.play(players, [false; SEATS], &mut random);
            wins += u8::from(game.winner as usize == seat);
        }
        f32::from(wins) / SEATS as f32
    }

    fn unpack(&self, example: &Example, _random: u32, sample: &mut Sample) -> Option<()> {
        let mut features = NO_FEATURES;
        extract_features(&Seats::unpack(example.position)?, &mut features);
        let inputs = features.as_flattened().iter().map(|feature| feature.unpack());
        sample.inputs.extend(inputs.filter(|input| input.count != 0));
        sample.chances = Some(example.labels.map(Example::chance_of));
        Some(())
    }
}

#[cfg(test)]
mod tests {
    use crate::network::BEST_NETWORK;

    #[test]
    fn training_works() {
        turnwire_search::testing::check_training(&super::Training, &BEST_NETWORK, 4);
    }
}
