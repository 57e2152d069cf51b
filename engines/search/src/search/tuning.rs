use crate::Score;

/// How selective a game's search is. A margin of 256 multiplies the odds of winning by e.
#[derive(Clone, Copy, Debug)]
pub struct Tuning {
    /// A position that stands this far above beta for each ply left is taken to hold.
    pub surplus_per_ply: Score,
    /// Which quiet moves are not tried near the horizon.
    pub pruning: Pruning,
    /// Which are searched less deep.
    pub reduction: Reduction,
    /// How many plies past the horizon a noisy move may be made.
    pub noisy_plies: i32,
    /// How much worse than level a draw is, for the side that the search is for.
    pub contempt: Score,
}

/// How many moves are tried near the horizon.
#[derive(Clone, Copy, Debug)]
pub struct Pruning {
    /// This many,
    pub moves: i32,
    /// and this many more for the square of the depth.
    pub moves_per_depth: i32,
    /// A position that stands this far below alpha for each ply left is futile,
    pub futility_per_ply: Score,
    /// and gets only this many.
    pub futile_moves: i32,
}

/// By how many plies a quiet move's search is cut: a share of ln(depth) × ln(its place in the order).
#[derive(Clone, Copy, Debug)]
pub struct Reduction {
    /// The share, in hundredths.
    pub percent: i32,
    /// Hundredths of a ply that are added before rounding down.
    pub bias: i32,
    /// A move loses a ply less for each so much history, and a ply more for each so much against.
    pub history_per_ply: Score,
}

impl Reduction {
    /// `place` counts from 0.
    #[inline(always)]
    pub(crate) fn plies(self, depth: i32, place: usize, history: Score) -> i32 {
        /// 16 ln(n), near enough, from the bits of a float.
        #[inline(always)]
        fn log(n: u32) -> i32 {
            (((n.max(1) as f32).to_bits() >> 19) as i32 - 127 * 16) * 11 / 16
        }
        let hundredths = log(depth as u32) * log(place as u32 + 1) * self.percent / 256 + self.bias;
        hundredths / 100 - history / self.history_per_ply
    }
}
