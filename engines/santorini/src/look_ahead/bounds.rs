//! Proofs that a win is out of reach even with both sides' help: a worker climbs one level a turn,
//! and each turn adds one block.

use turnwire_santorini::{Board, Color, Square, Squares};

/// Beyond this many turns the bounds cost more than they save.
const FURTHEST: u8 = 6;

/// The fewest blocks that `winner` needs in order to win within `turns` of its own, or `None` if
/// there is no time for so many. It never overestimates.
pub(super) fn hope(board: &Board, winner: Color, to_play: Color, turns: u8) -> Option<u8> {
    if turns > FURTHEST {
        return Some(0);
    }
    let head_start = u8::from(to_play != winner);
    let supply = head_start + 2 * (turns - 1);
    let mut climb = Climb { supply, fewest: supply + 1 };
    for square in winner.workers().map(|worker| board.square(worker)) {
        // A worker may wait while the other one moves, and more is built meanwhile.
        (1..=turns).for_each(|steps| climb.walk(board, square, board.height(square), steps, 0));
    }
    if climb.fewest <= supply {
        return Some(climb.fewest);
    }
    // The loser must be stuck before the winner's last turn.
    can_trap(board, winner, turns - 1, turns - 1 + head_start).then_some(supply)
}

/// A search for the path to level 3 that needs the fewest blocks, as if no worker were in the way.
struct Climb {
    /// The blocks that are built before the last step.
    supply: u8,
    fewest: u8,
}

impl Climb {
    fn walk(&mut self, board: &Board, from: Square, level: u8, steps: u8, blocks: u8) {
        let built_by_now = self.supply - 2 * (steps - 1);
        for next_level in
            (4_u8.saturating_sub(steps)..=(level + 1).min(if steps == 1 { 3 } else { 2 })).rev()
        {
            let Some(spare) = built_by_now
                .min(self.fewest.saturating_sub(1))
                .checked_sub(blocks)
                .filter(|_| self.fewest > 0)
            else {
                return;
            };
            let within_reach =
                board.at_least(next_level.saturating_sub(spare)) - board.at_least(next_level + 1);
            for to in (from.neighbours() & within_reach).iter() {
                let needed = next_level - board.height(to);
                if steps == 1 {
                    self.fewest = self.fewest.min(blocks + needed);
                } else if blocks + needed < self.fewest {
                    let raised = (0..needed).fold(*board, |board, _| board.built(to));
                    self.walk(&raised, to, next_level, steps - 1, blocks + needed);
                }
            }
        }
    }
}

/// Whether the loser might have no play at one of its next `loser_turns`, when the winner has had
/// `winner_plays` by the last of them.
fn can_trap(board: &Board, winner: Color, winner_plays: u8, loser_turns: u8) -> bool {
    let Some(loser_plays) = loser_turns.checked_sub(1) else { return false };
    let walkable = Squares::ALL - board.at_least(3);
    let range = |from: Square, steps| {
        (0..steps).fold(from.alone(), |range: Squares, _| range.spread() & walkable)
    };
    let guards = winner.workers().map(|worker| range(board.square(worker), winner_plays));
    let [first, second] = winner.opponent().workers().map(|worker| board.square(worker));

    let is_sealable = |a: Square, b: Square| {
        let (mut blocks, mut spared) = (0, [0; 2]);
        let walls = [a, b].map(|square| (square.neighbours(), board.height(square) + 2));
        // Layer by layer, count the blocks that the wall around both workers lacks.
        for height in 1..=4 {
            let needed = walls
                .iter()
                .filter(|wall| wall.1 >= height)
                .fold(Squares::NONE, |needed, wall| needed | wall.0);
            let lacking = needed - board.at_least(height) - a.alone() - b.alone();
            blocks += lacking.len();
            // A square on which one of the winner's workers stands needs none.
            for (spared, guard) in spared.iter_mut().zip(guards) {
                *spared += u32::from(!(lacking & guard).is_empty());
            }
        }
        blocks <= u32::from(winner_plays + loser_plays) + spared[0] + spared[1]
    };
    (0..=loser_plays).any(|steps| {
        let others = range(second, loser_plays - steps);
        range(first, steps).iter().any(|a| (others - a.alone()).iter().any(|b| is_sealable(a, b)))
    })
}

/// The board in 125 bits, the same whichever of a side's workers is which.
pub(super) fn identity(board: &Board) -> u128 {
    let [one, two, three, dome] = [1, 2, 3, 4].map(|height| board.at_least(height).bits());
    let team = |color: Color| {
        color.workers().iter().map(|&worker| board.square(worker).alone().bits()).sum()
    };
    let planes =
        [one ^ two ^ three ^ dome, two ^ dome, dome, team(Color::Blue), team(Color::White)];
    planes.iter().fold(0, |identity, &plane: &u32| identity << 25 | u128::from(plane))
}
