//! Plays whole games with a network that is in training. It chooses its turns with no search.

use std::time::Duration;

use rand::RngExt;
use turnwire_core::{Budget, Random, SearchLimits, derive_seed, seeded};
use turnwire_parcheesi::{AfterRoll, BeforeRoll, Color, Generator, Situation, Turn};
use turnwire_search::Instructions;
use turnwire_search::chances::{Chances, Network};

use crate::evaluator::Evaluator;
use crate::heuristic;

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
            let best = match before.roll(random.random_range(0..36)) {
                AfterRoll::Choose(situation) => {
                    let best = self.evaluator.after_best_turn(&situation, &mut self.generator);
                    position = match players[situation.color as usize] {
                        Player::Network => best.position,
                        Player::Engine(choose) => after_engine_turn(choose, &situation, random),
                    };
                    best
                }
                AfterRoll::Penalty => {
                    let forced = self.evaluator.after_penalty(&before);
                    position = forced.position;
                    forced
                }
            };
            let followed_network = position == best.position;
            rolls.push(RollRecord { before, best_chances: best.chances, followed_network });
        }
        GameRecord { rolls, winner: position.color }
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

/// How many of `games` the network wins against three `heuristic` engines. Its seat rotates.
///
/// Every call uses the same seeds, so that a learning curve shows skill and not luck.
pub(super) fn wins_against_heuristic(network: &Network, games: u64) -> usize {
    let mut runner = GameRunner::new(network);
    let mut wins = 0;
    for game in 0..games {
        let seat = game as usize % 4;
        let mut players = [Player::Engine(heuristic::choose); 4];
        players[seat] = Player::Network;

        let mut random = seeded(derive_seed(0, game));
        let record = runner.play(players, [false; 4], &mut random);
        if record.winner as usize == seat {
            wins += 1;
        }
    }
    wins
}
