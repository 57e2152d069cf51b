//! Makes training examples from a game, with TD(λ) targets from which the dice's luck is removed.

use rand::RngExt;
use turnwire_core::Random;
use turnwire_parcheesi::BeforeRoll;
use turnwire_search::{Example, Network};

use super::self_play::{GameRunner, Player};
use crate::evaluator::Chances;
use crate::seats::Seats;
use crate::{heuristic, simple};

/// The share of the next position's error that is added to a target.
const LAMBDA: f32 = 0.8;
/// The same for a new network. With less, the result of a game would take too many generations to
/// reach its opening, about 200 rolls earlier.
const NEW_NETWORK_LAMBDA: f32 = 0.98;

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

/// Plays one game, and returns an example for every roll.
///
/// A position's target starts as its chances averaged over all its rolls, so it holds no luck. Then
/// a share is added of what the network was later found to be wrong by, after the real roll.
pub(super) fn examples_of_game(
    network: &Network,
    is_network_new: bool,
    random: &mut Random,
) -> Vec<Example> {
    let lambda = if is_network_new { NEW_NETWORK_LAMBDA } else { LAMBDA };
    let is_mixed = random.random_bool(MIXED_GAME_SHARE);
    let has_empty_seats = random.random_bool(EMPTY_SEATS_GAME_SHARE);
    let players = draw_players(is_mixed, random);
    let absent = draw_absent(has_empty_seats, random);
    let mut runner = GameRunner::new(network);
    let game = runner.play(players, absent, random);

    let mut examples = Vec::new();
    let mut next_target: Option<Chances> = None;
    for roll in game.rolls.iter().rev() {
        let mut target = runner.chances_over_next_roll(&roll.before);
        // A target never looks past a turn that the network would not have played. So the chances
        // still assume that everyone plays well, even in a mixed game.
        if let Some(later) = next_target.filter(|_| roll.followed_network) {
            for color in 0..target.len() {
                target[color] += lambda * (later[color] - roll.best_chances[color]);
            }
        }
        examples.push(example_of(&roll.before, target));
        next_target = Some(target);
    }
    examples
}

fn example_of(position: &BeforeRoll, target: Chances) -> Example {
    // A correction can take a chance a little below zero.
    let mut chances = target.map(|chance| chance.max(0.0));
    let total: f32 = chances.iter().sum();
    // The labels begin with the player who rolls, and not with green.
    chances.rotate_left(position.color as usize);
    let labels = chances.map(|chance| Example::label_of(chance / total));
    Example { position: Seats::of(position).pack(), labels }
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
