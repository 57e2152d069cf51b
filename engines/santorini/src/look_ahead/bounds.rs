//! Quick proofs that a side cannot win in time, even if both sides help it.
//!
//! They rest on two facts: a worker climbs at most one level in a turn, and a play adds one block.

use turnwire_santorini::{Board, Color, Square, Squares};

/// Beyond this many turns the bounds cost more than they save.
const MAX_BOUNDED_TURNS: u8 = 6;
/// A worker wins by stepping onto this level.
const WINNING_LEVEL: u8 = 3;
const DOME_HEIGHT: u8 = 4;

/// The fewest blocks that `winner` needs in order to win within `turns` of its own, or `None` if
/// there is no time to build so many. It never overestimates.
pub(super) fn min_blocks_to_win(
    board: &Board,
    winner: Color,
    to_play: Color,
    turns: u8,
) -> Option<u8> {
    if turns > MAX_BOUNDED_TURNS {
        return Some(0);
    }
    // These are the plays of each side that come before the winner's last turn.
    let winner_plays = turns - 1;
    let loser_plays = winner_plays + u8::from(to_play != winner);
    let available_blocks = winner_plays + loser_plays;

    let mut search = ClimbSearch { available_blocks, fewest_blocks: available_blocks + 1 };
    for worker in winner.workers() {
        let square = board.square(worker);
        // A worker may need fewer steps than there are turns. It waits while the other one moves,
        // and more is built meanwhile.
        for steps in 1..=turns {
            search.climb(board, square, board.height(square), steps, 0);
        }
    }
    if search.fewest_blocks <= available_blocks {
        return Some(search.fewest_blocks);
    }

    // The only other way to win is for the loser to be stuck before the winner's last turn.
    can_trap(board, winner, winner_plays, loser_plays).then_some(available_blocks)
}

/// A search for the path to level 3 that needs the fewest blocks, as if no worker were in the way.
struct ClimbSearch {
    /// How many blocks are built before the last step.
    available_blocks: u8,
    /// The blocks that the best path so far needs. With no path, it is more than are available.
    fewest_blocks: u8,
}

impl ClimbSearch {
    /// Tries every way to reach level 3 in exactly `steps_left` steps, from `level` on `from`. The
    /// path so far has needed `blocks_used` blocks, which `board` already has.
    fn climb(&mut self, board: &Board, from: Square, level: u8, steps_left: u8, blocks_used: u8) {
        let is_last_step = steps_left == 1;
        let later_steps = steps_left - 1;
        // Two more blocks are built before each of the later steps.
        let blocks_by_now = self.available_blocks - 2 * later_steps;
        let lowest_level = WINNING_LEVEL.saturating_sub(later_steps);
        let highest_level =
            (level + 1).min(if is_last_step { WINNING_LEVEL } else { WINNING_LEVEL - 1 });

        for next_level in (lowest_level..=highest_level).rev() {
            // Only a path with fewer blocks than the best so far is of interest.
            if blocks_used >= self.fewest_blocks || blocks_used > blocks_by_now {
                return;
            }
            let spare_blocks = blocks_by_now.min(self.fewest_blocks - 1) - blocks_used;
            let high_enough = board.at_least(next_level.saturating_sub(spare_blocks));
            let raisable = high_enough - board.at_least(next_level + 1);

            for to in (from.neighbours() & raisable).iter() {
                let added_blocks = next_level - board.height(to);
                let total_blocks = blocks_used + added_blocks;
                if is_last_step {
                    self.fewest_blocks = self.fewest_blocks.min(total_blocks);
                } else if total_blocks < self.fewest_blocks {
                    let raised = (0..added_blocks).fold(*board, |board, _| board.built(to));
                    self.climb(&raised, to, next_level, later_steps, total_blocks);
                }
            }
        }
    }
}

/// Whether the loser might have no play on one of its next `loser_turns`, when the winner has made
/// `winner_plays` by the last of them.
fn can_trap(board: &Board, winner: Color, winner_plays: u8, loser_turns: u8) -> bool {
    // The loser makes no play on the turn on which it is stuck.
    let Some(loser_plays) = loser_turns.checked_sub(1) else { return false };
    let available_blocks = u32::from(winner_plays + loser_plays);

    let walkable = Squares::ALL - board.at_least(WINNING_LEVEL);
    let reach = |worker, steps: u8| {
        let start = board.square(worker).alone();
        (0..steps).fold(start, |reached: Squares, _| reached.spread() & walkable)
    };
    let winner_reaches = winner.workers().map(|worker| reach(worker, winner_plays));

    // The loser's plays may be divided between its two workers in any way.
    let [first, second] = winner.opponent().workers();
    for first_steps in 0..=loser_plays {
        let second_reach = reach(second, loser_plays - first_steps);
        for first_square in reach(first, first_steps).iter() {
            for second_square in (second_reach - first_square.alone()).iter() {
                let trapped = [first_square, second_square];
                if can_wall_in(board, trapped, winner_reaches, available_blocks) {
                    return true;
                }
            }
        }
    }
    false
}

/// Whether `available_blocks` might leave workers on the squares `trapped` with no step. Each of
/// the winner's workers may also stand in the way, on any one square of its reach.
#[inline]
fn can_wall_in(
    board: &Board,
    trapped: [Square; 2],
    winner_reaches: [Squares; 2],
    available_blocks: u32,
) -> bool {
    let occupied = trapped[0].alone() | trapped[1].alone();
    // A neighbour is part of the wall once it is two levels higher than the worker.
    let wall_heights = trapped.map(|square| board.height(square) + 2);
    let neighbours = trapped.map(Square::neighbours);

    // The blocks that the wall lacks are counted layer by layer.
    let mut missing_blocks = 0;
    let mut saved_blocks = 0;
    for layer in 1..=DOME_HEIGHT {
        let mut wall = Squares::NONE;
        for (wall_height, around) in wall_heights.into_iter().zip(neighbours) {
            if wall_height >= layer {
                wall = wall | around;
            }
        }
        let gaps = wall - board.at_least(layer) - occupied;
        missing_blocks += gaps.len();

        // A gap in which one of the winner's workers stands needs no block.
        for reach in winner_reaches {
            saved_blocks += u32::from(!(gaps & reach).is_empty());
        }
    }
    missing_blocks <= available_blocks + saved_blocks
}
