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
    /// How the network's policy is used, if it has one.
    pub policy: Option<PolicyTuning>,
    /// How much of the correction history is added to an evaluation.
    pub correction_percent: i32,
    /// The best move is first searched in a window this far on each side of its last score. With 0,
    /// it has the full window at once.
    pub aspiration_margin: Score,
    /// For how many plies past depth 0 the quiescence search plays noisy moves.
    pub quiescence_plies: i32,
    /// Whether the quiescence search reads the transposition table, and stores its first ply there.
    pub caches_quiescence: bool,
    /// How much worse than a level position a draw is, for the side to move at the root.
    pub contempt: Score,
}

impl Tuning {
    /// Its numbers, under the names that an engine's options use.
    pub(crate) fn adjustable(&mut self) -> Vec<AdjustableMargin<'_>> {
        let margin = |name, value, range| AdjustableMargin { name, value, range };
        let mut margins = vec![
            margin("reverse-futility-margin", &mut self.reverse_futility_margin, 0..=100_000),
            margin("futility-margin", &mut self.pruning.futility_margin, 0..=100_000),
            margin("base-moves", &mut self.pruning.base_moves, 1..=1000),
            margin("moves-per-depth-squared", &mut self.pruning.moves_per_depth_squared, 0..=1000),
            margin("moves-when-futile", &mut self.pruning.moves_when_futile, 1..=1000),
            margin("reduction-percent", &mut self.reduction.percent, 0..=1000),
            margin("reduction-bias", &mut self.reduction.bias, -1000..=1000),
            margin("history-per-ply", &mut self.reduction.history_per_ply, 1..=1_000_000),
            margin("correction-percent", &mut self.correction_percent, 0..=1000),
            margin("aspiration-margin", &mut self.aspiration_margin, 0..=100_000),
            margin("quiescence-plies", &mut self.quiescence_plies, 0..=8),
            margin("contempt", &mut self.contempt, -2000..=2000),
        ];
        if let Some(policy) = &mut self.policy {
            margins.extend([
                margin("history-weight", &mut policy.history_weight, 0..=1024),
                margin("base-gap", &mut policy.base_gap, 0..=100_000),
                margin("gap-per-ply", &mut policy.gap_per_ply, 0..=100_000),
                margin("gap-deficit-percent", &mut policy.gap_deficit_percent, 0..=1000),
            ]);
        }
        margins
    }
}

/// How the policy orders and prunes quiet moves. A move's *gap* is how far its score is below that
/// of the most promising quiet move.
#[derive(Clone, Copy, Debug)]
pub struct PolicyTuning {
    /// A move's score is the policy's, plus this many 1024ths of its history score.
    pub history_weight: i32,
    /// The constant part of the widest gap that is searched.
    pub base_gap: Score,
    /// That gap grows by this for each ply of depth.
    pub gap_per_ply: Score,
    /// It shrinks by this percentage of the amount by which the evaluation is below alpha.
    pub gap_deficit_percent: i32,
}

impl PolicyTuning {
    /// The score by which a quiet move is ordered.
    #[inline(always)]
    pub(crate) fn move_score(self, policy: Score, history: Score) -> Score {
        policy + ((history * self.history_weight) >> 10)
    }

    /// The widest gap that is searched, if the evaluation is `deficit` below alpha.
    #[inline(always)]
    pub(crate) fn max_gap(self, depth: i32, deficit: Score) -> Score {
        /// Alpha may be a proved win, which is on no scale with an evaluation.
        const MAX_DEFICIT: Score = 1000;

        let shrinkage = deficit.clamp(0, MAX_DEFICIT) * self.gap_deficit_percent / 100;
        (self.base_gap + self.gap_per_ply * depth - shrinkage).max(0)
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
