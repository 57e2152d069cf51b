//! The margins that each game sets for the search's pruning and reductions.

use crate::{AdjustableMargin, Score};

/// How selective a game's search is. A margin of 256 multiplies the odds of winning by e.
#[derive(Clone, Copy, Debug)]
pub struct Tuning {
    /// Reverse futility pruning: a position is not searched if its evaluation is above beta by this
    /// much for each ply of depth.
    pub reverse_futility_margin: Score,
    /// Which quiet moves are skipped at low depths.
    pub pruning: Pruning,
    /// Which quiet moves are searched less deeply.
    pub reduction: Reduction,
    /// For how many plies past depth 0 the quiescence search plays noisy moves.
    pub quiescence_plies: i32,
    /// How much worse than a level position a draw is, for the side to move at the root.
    pub contempt: Score,
}

impl Tuning {
    /// Its numbers, under the names that an engine's options use.
    pub(crate) fn adjustable(&mut self) -> [AdjustableMargin<'_>; 10] {
        let Self { reverse_futility_margin, pruning, reduction, quiescence_plies, contempt } = self;
        let margin = |name, value, range| AdjustableMargin { name, value, range };
        [
            margin("reverse-futility-margin", reverse_futility_margin, 0..=100_000),
            margin("futility-margin", &mut pruning.futility_margin, 0..=100_000),
            margin("base-moves", &mut pruning.base_moves, 1..=1000),
            margin("moves-per-depth-squared", &mut pruning.moves_per_depth_squared, 0..=1000),
            margin("moves-when-futile", &mut pruning.moves_when_futile, 1..=1000),
            margin("reduction-percent", &mut reduction.percent, 0..=1000),
            margin("reduction-bias", &mut reduction.bias, -1000..=1000),
            margin("history-per-ply", &mut reduction.history_per_ply, 1..=1_000_000),
            margin("quiescence-plies", quiescence_plies, 0..=8),
            margin("contempt", contempt, -2000..=2000),
        ]
    }
}

/// Late move pruning and futility pruning. Both limit how many moves a position tries before its
/// remaining quiet moves are skipped.
#[derive(Clone, Copy, Debug)]
pub struct Pruning {
    /// The constant part of the limit.
    pub base_moves: i32,
    /// The limit grows by this times the square of the depth.
    pub moves_per_depth_squared: i32,
    /// A position is futile if its evaluation is below alpha by this much for each ply of depth.
    pub futility_margin: Score,
    /// The limit in a futile position.
    pub moves_when_futile: i32,
}

impl Pruning {
    /// After how many moves a position skips its remaining quiet moves.
    #[inline(always)]
    pub(crate) fn move_limit(self, depth: i32, evaluation: Score, alpha: Score) -> i32 {
        let is_futile = evaluation + self.futility_margin * depth <= alpha;
        if is_futile {
            self.moves_when_futile
        } else {
            self.base_moves + self.moves_per_depth_squared * depth * depth
        }
    }
}

/// Late move reductions. The later a quiet move comes in the order, the less deeply it is searched.
#[derive(Clone, Copy, Debug)]
pub struct Reduction {
    /// The reduction in plies is this percentage of ln(depth) × ln(the move's place in the order).
    pub percent: i32,
    /// Hundredths of a ply that are added before rounding down.
    pub bias: i32,
    /// A history score of this size takes one ply off the reduction. Its negative adds one.
    pub history_per_ply: Score,
}

impl Reduction {
    /// The reduction of a move that has `earlier_moves` before it in the order.
    #[inline(always)]
    pub(crate) fn plies(self, depth: i32, earlier_moves: usize, history: Score) -> i32 {
        // Each logarithm is 16 times too large, so their product is divided by 256.
        let product = ln_times_16(depth as u32) * ln_times_16(earlier_moves as u32 + 1);
        let hundredths = product * self.percent / 256 + self.bias;
        hundredths / 100 - history / self.history_per_ply
    }
}

/// A fast approximation of 16 × ln(`number`).
///
/// A float's exponent is the whole part of its base-2 logarithm, plus 127. The first four bits of
/// its mantissa are close to the fractional part, in sixteenths.
#[inline(always)]
fn ln_times_16(number: u32) -> i32 {
    let exponent_and_four_bits = (number.max(1) as f32).to_bits() >> 19;
    let log2_times_16 = exponent_and_four_bits as i32 - 127 * 16;
    // 11/16 is close to ln(2).
    log2_times_16 * 11 / 16
}
