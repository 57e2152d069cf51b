//! Plays whole games with a network that is in training. It chooses its turns with no search.

use std::time::Duration;

use rand::RngExt;
use turnwire_core::{Budget, Random, SearchLimits};
use turnwire_parcheesi::{AfterRoll, BeforeRoll, Color, Generator, Situation, Turn};
use turnwire_search::{Instructions, Network};

use crate::evaluator::{Chances, Evaluator, average_over_rolls};

/// Who chooses the turns of one seat.
#[derive(Clone, Copy)]
pub(super) enum Player {
    /// The network that is in training.
    Network,
    /// Another of our engines.
    Engine(fn(&Situation, &SearchLimits<'_>) -> Turn),
}

pub(super) struct GameRecord {
    pub rolls: Vec<RollRecord>,
    pub winner: Color,
}

/// What happened at one roll of a game.
pub(super) struct RollRecord {
    pub before: BeforeRoll,
    /// The chances after the turn that the network chose, or would have chosen.
    pub best_chances: Chances,
    /// Whether the game went on as the network would have played it.
    pub followed_network: bool,
}

/// Plays games with one network, and reuses its buffers from one game to the next.
pub(super) struct GameRunner<'a> {
    evaluator: Evaluator<'a>,
    generator: Generator,
}

impl<'a> GameRunner<'a> {
    pub fn new(network: &'a Network) -> Self {
        Self {
            evaluator: Evaluator::new(network, Instructions::detect()),
            generator: Generator::merging(),
        }
    }

    /// Plays one game. `players` and `absent` are by colour.
    pub fn play(
        &mut self,
        players: [Player; 4],
        absent: [bool; 4],
        random: &mut Random,
    ) -> GameRecord {
        let mut position = BeforeRoll::opening(absent);
        let mut rolls = Vec::new();

        while !position.is_over() {
            let before = position;
            let rolled = before.roll(random.random_range(0..36));
            let best = self.evaluator.after_roll(&before, rolled, &mut self.generator);
            position = match (rolled, players[before.color as usize]) {
                (AfterRoll::Choose(situation), Player::Engine(choose)) => {
                    after_engine_turn(choose, &situation, random)
                }
                _ => best.position,
            };
            let followed_network = position == best.position;
            rolls.push(RollRecord { before, best_chances: best.chances, followed_network });
        }
        GameRecord { rolls, winner: position.color }
    }

    /// The chances in `position`, averaged over its rolls.
    pub fn chances_over_next_roll(&mut self, position: &BeforeRoll) -> Chances {
        let chances_after = |roll| {
            let next =
                self.evaluator.after_roll(position, position.roll(roll), &mut self.generator);
            Some(next.chances)
        };
        average_over_rolls(chances_after).expect("every roll has chances")
    }
}

/// The position after the turn that another engine chooses.
fn after_engine_turn(
    choose: fn(&Situation, &SearchLimits<'_>) -> Turn,
    situation: &Situation,
    random: &mut Random,
) -> BeforeRoll {
    let budget = Budget { seed: random.random(), ..Budget::of(Duration::ZERO) };
    let turn = choose(situation, &SearchLimits::new(budget));
    let played = situation.play(&turn).expect("our engines play legally");
    BeforeRoll::after_turn(situation, played.board)
}
