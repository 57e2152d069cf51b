//! Makes training examples from games, with TD(λ) targets.

use rand::RngExt;
use turnwire_core::{Random, seeded};
use turnwire_parcheesi::BeforeRoll;
use turnwire_search::chances::{Chances, Network};

use super::self_play::{GameRunner, Player, RollRecord};
use crate::{heuristic, simple};

/// How much of a target comes from later in the game, and not from the very next position.
const LAMBDA: f32 = 0.6;

/// The share of games that are mixed: other engines may take some seats. They lead to positions
/// that the network would not reach by itself.
const MIXED_GAME_SHARE: f64 = 0.25;
/// In a mixed game, each seat has this chance of going to another engine.
const OTHER_ENGINE_CHANCE: f64 = 0.6;
/// The engines to draw from. `heuristic` is listed twice so that it is drawn twice as often.
const OTHER_ENGINES: [Player; 4] = [
    Player::Engine(heuristic::choose),
    Player::Engine(heuristic::choose),
    Player::Engine(simple::front),
    Player::Engine(simple::random),
];

/// The share of games in which seats may be empty, as they are after an ejection.
const EMPTY_SEATS_GAME_SHARE: f64 = 0.06;
/// In such a game, each seat has this chance of being empty.
const EMPTY_SEAT_CHANCE: f64 = 0.5;

/// A position, and what the network should learn to give for it.
pub(super) struct Example {
    pub position: BeforeRoll,
    /// Each colour's chance of winning.
    pub target: Chances,
}

/// Plays one game for each seed, and returns an example for every roll.
pub(super) fn generate_examples(network: &Network, seeds: &[u64]) -> Vec<Example> {
    let mut runner = GameRunner::new(network);
    let mut examples = Vec::new();
    for &seed in seeds {
        let random = &mut seeded(seed);
        let is_mixed = random.random_bool(MIXED_GAME_SHARE);
        let has_empty_seats = random.random_bool(EMPTY_SEATS_GAME_SHARE);
        let players = draw_players(is_mixed, random);
        let absent = draw_absent(has_empty_seats, random);

        let game = runner.play(players, absent, random);
        add_examples(&game.rolls, &mut examples);
    }
    examples
}

fn draw_players(is_mixed: bool, random: &mut Random) -> [Player; 4] {
    let mut players = [Player::Network; 4];
    for player in &mut players {
        if is_mixed && random.random_bool(OTHER_ENGINE_CHANCE) {
            *player = OTHER_ENGINES[random.random_range(0..OTHER_ENGINES.len())];
        }
    }
    players
}

/// By colour, whose seat is empty. At least one seat is always taken.
fn draw_absent(has_empty_seats: bool, random: &mut Random) -> [bool; 4] {
    let mut absent = [false; 4];
    if has_empty_seats {
        absent.fill_with(|| random.random_bool(EMPTY_SEAT_CHANCE));
    }
    absent[random.random_range(0..4_usize)] = false;
    absent
}

/// Adds an example for each roll of one game. It goes backwards, because a target is a blend of the
/// next position's chances and the next roll's target.
///
/// A target never looks past a turn that the network would not have played. So the chances still
/// assume that everyone plays well, even in a mixed game.
fn add_examples(rolls: &[RollRecord], examples: &mut Vec<Example>) {
    let mut next_target: Option<Chances> = None;
    for roll in rolls.iter().rev() {
        let best = roll.best_chances;
        let later = match next_target {
            Some(target) if roll.followed_network => target,
            _ => best,
        };
        let target =
            std::array::from_fn(|color| best[color] + LAMBDA * (later[color] - best[color]));

        examples.push(Example { position: roll.before, target });
        next_target = Some(target);
    }
}
