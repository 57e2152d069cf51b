//! What the searches for the two readings have in common.

use turnwire_santorini::{Board, Color, Play};

/// An exact search for the opponent's wins.
pub(super) trait Prover {
    /// Whether the opponent wins within `turns` of its own, when it is to play.
    ///
    /// Once the answer is no longer wanted, any deep search gives a win, which ends it soonest.
    fn opponent_wins(&mut self, board: &Board, turns: u8) -> bool;

    /// For how many of the opponent's turns our `play` is safe, up to `max_turns`.
    fn safe_turns(&mut self, board: &Board, us: Color, play: Play, max_turns: u8) -> u8 {
        let Ok(after) = board.play(us, play) else { return max_turns };
        let is_win = play.build.is_none();
        if is_win {
            return max_turns;
        }
        // Short wins are cheap to find, so they are looked for first.
        for turns in 1..=max_turns {
            if self.opponent_wins(&after, turns) {
                return turns - 1;
            }
        }
        max_turns
    }
}
