//! The description of a game that has yet to be played.

use turnwire_core::derive_seed;

/// One game to be played.
#[derive(Clone, Debug)]
pub struct ScheduledGame {
    /// Tells it apart from the other games of its run.
    pub label: String,
    /// For each seat, an index into the entrants. A seat may stay empty.
    pub players: Vec<Option<usize>>,
    /// The seed of the dice or the opening.
    pub seed: u64,
    /// Which position it starts from, if the run has a list of them.
    pub opening_index: u64,
    /// The seed of the engines' own random choices.
    pub engine_seed: u64,
}

/// The seed of the game with this `index`, in a run with this `seed`.
///
/// It has only 53 bits, so that a JSON reader that keeps numbers as floats reads it exactly.
pub fn game_seed(seed: u64, index: u64) -> u64 {
    derive_seed(seed, index) >> (u64::BITS - f64::MANTISSA_DIGITS)
}

/// The engines' seed in that game. The run's seed is inverted, so that their random choices are
/// independent of the dice.
pub fn engine_seed(seed: u64, index: u64) -> u64 {
    derive_seed(!seed, index)
}
