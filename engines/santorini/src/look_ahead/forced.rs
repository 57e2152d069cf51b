//! An exact search for the wins that the opponent can force.
//!
//! It takes its plays from the main search, which leaves out those that lose at once. Most of its
//! time goes to showing that there is no win, for which one defence to each attack is enough. So the
//! order of the defences matters most.

use arrayvec::ArrayVec;
use turnwire_santorini::{Board, Color};
use turnwire_search::{MAX_MOVES, MoveKind, Node, PackedMove};

use super::bounds::min_blocks_to_win;
use super::heuristic::advantage;
use super::proof_table::{Key, ProofTable};
use super::prover::Prover;
use crate::node::SearchNode;

/// From this many turns on, a search takes long enough to pay for a key that ignores symmetry.
const SYMMETRY_TURNS: u8 = 4;
/// From this many turns on, it takes long enough to pay for sorting the plays.
const SORTING_TURNS: u8 = 3;

type Plays = ArrayVec<PackedMove, MAX_MOVES>;

/// In every method, `turns` counts the opponent's turns.
pub(super) struct ForcedProver<'a> {
    us: Color,
    table: ProofTable,
    /// By `turns`, the defence that held last. It is tried first, since it often holds again.
    last_defences: [Option<PackedMove>; 256],
    is_wanted: &'a dyn Fn() -> bool,
}

impl Prover for ForcedProver<'_> {
    fn opponent_wins(&mut self, board: &Board, turns: u8) -> bool {
        self.attack_wins(&SearchNode { board: *board, color: self.us.opponent() }, turns)
    }
}

impl<'a> ForcedProver<'a> {
    pub fn new(us: Color, is_wanted: &'a dyn Fn() -> bool) -> Self {
        Self { us, table: ProofTable::default(), last_defences: [None; _], is_wanted }
    }

    /// Whether the opponent wins within `turns`, when it is to play.
    fn attack_wins(&mut self, node: &SearchNode, turns: u8) -> bool {
        if node.wins_at_once() {
            return true;
        }
        if turns <= 2 {
            return turns == 2 && wins_in_two(node);
        }

        let board = &node.board;
        let key =
            if turns >= SYMMETRY_TURNS { Key::ignoring_symmetry(board) } else { Key::of(board) };
        if let Some(wins) = self.table.get(key, turns) {
            return wins;
        }
        if min_blocks_to_win(board, node.color, node.color, turns).is_none() {
            return false;
        }
        if !(self.is_wanted)() {
            return true;
        }

        let attacks = ordered_plays(node, turns - 1);
        let wins =
            attacks.iter().any(|&attack| self.every_defence_fails(&node.after(attack), turns - 1));
        self.table.insert(key, turns, wins);
        wins
    }

    /// Whether the opponent wins within `turns`, when we are to play and cannot win at once.
    fn every_defence_fails(&mut self, node: &SearchNode, turns: u8) -> bool {
        let last_defence =
            self.last_defences[usize::from(turns)].filter(|&play| node.is_legal(play));
        if last_defence.is_some_and(|defence| !self.attack_wins(&node.after(defence), turns)) {
            return false;
        }

        for defence in ordered_plays(node, turns) {
            if Some(defence) != last_defence && !self.attack_wins(&node.after(defence), turns) {
                self.last_defences[usize::from(turns)] = Some(defence);
                return false;
            }
        }
        true
    }
}

/// Whether the side to play has a play after which the other can only lose at once.
fn wins_in_two(node: &SearchNode) -> bool {
    // Without a threat, it can win only if the other is all but walled in.
    let kind = if survives_any_quiet_play(node) { MoveKind::Noisy } else { MoveKind::Defences };
    let mut wins = false;
    node.generate_moves(kind, |attack| wins = wins || !node.after(attack).has_safe_play());
    wins
}

/// Whether the side that is not to play keeps a safe play, after any play that threatens nothing.
///
/// A play takes away at most two of its steps. A worker below level 2 can make any other step, and
/// build where it stood, which gives nobody a square of level 3.
fn survives_any_quiet_play(node: &SearchNode) -> bool {
    let defender = node.color.opponent();
    node.steps(node.workers(defender) - node.board.at_least(2)).len() > 2
}

/// The plays that do not lose at once. If `turns` are to follow them, the likeliest come first.
fn ordered_plays(node: &SearchNode, turns: u8) -> Plays {
    let mut plays = Plays::new();
    node.generate_moves(MoveKind::Defences, |play| plays.push(play));
    if turns >= SORTING_TURNS {
        plays.sort_by_cached_key(|&play| -advantage(&node.after(play).board, node.color));
    }
    plays
}
