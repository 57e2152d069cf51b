//! An exact search for any sequence of plays that lets the opponent win.

use turnwire_santorini::{Board, Color};

use super::bounds::min_blocks_to_win;
use super::proof_table::{Key, ProofTable};
use super::prover::Prover;

/// In every method, `turns` counts the opponent's turns.
pub(super) struct AnyLineProver<'a> {
    us: Color,
    table: ProofTable,
    is_wanted: &'a dyn Fn() -> bool,
}

/// A board on which the opponent may still win in time.
struct Candidate {
    /// The fewest blocks that the opponent needs for that.
    blocks_needed: u8,
    board: Board,
}

impl Prover for AnyLineProver<'_> {
    fn opponent_wins(&mut self, board: &Board, turns: u8) -> bool {
        let opponent = self.us.opponent();
        if !board.winning_steps(opponent).is_empty() {
            return true;
        }
        if turns == 1 || min_blocks_to_win(board, opponent, opponent, turns).is_none() {
            return false;
        }
        let key = Key::of(board);
        if let Some(wins) = self.table.get(key, turns) {
            return wins;
        }
        if turns > 2 && !(self.is_wanted)() {
            return true;
        }

        let candidates = self.candidates(board, opponent, turns - 1);
        let wins = candidates.iter().any(|candidate| self.we_lose(&candidate.board, turns - 1));
        self.table.insert(key, turns, wins);
        wins
    }
}

impl<'a> AnyLineProver<'a> {
    pub fn new(us: Color, is_wanted: &'a dyn Fn() -> bool) -> Self {
        Self { us, table: ProofTable::default(), is_wanted }
    }

    /// Whether the opponent can win within `turns`, when we are to play.
    fn we_lose(&mut self, board: &Board, turns: u8) -> bool {
        if !board.can_play(self.us) {
            return true;
        }
        // So near the end, ordering the plays costs more than it saves.
        if turns == 1 {
            return successors(board, self.us).any(|after| self.opponent_wins(&after, 1));
        }
        let candidates = self.candidates(board, self.us, turns);
        candidates.iter().any(|candidate| self.opponent_wins(&candidate.board, turns))
    }

    /// The boards after `mover`'s plays on which the opponent may still win, the likeliest first.
    fn candidates(&self, board: &Board, mover: Color, turns: u8) -> Vec<Candidate> {
        let opponent = self.us.opponent();
        let as_candidate = |after: Board| {
            let blocks_needed = min_blocks_to_win(&after, opponent, mover.opponent(), turns)?;
            Some(Candidate { blocks_needed, board: after })
        };
        let mut candidates: Vec<_> = successors(board, mover).filter_map(as_candidate).collect();
        candidates.sort_by_key(|candidate| candidate.blocks_needed);
        candidates
    }
}

/// The boards after each of `color`'s plays that do not win.
fn successors(board: &Board, color: Color) -> impl Iterator<Item = Board> {
    color.workers().into_iter().flat_map(move |worker| {
        let non_winning_steps = board.steps(worker) - board.at_least(3);
        non_winning_steps.iter().flat_map(move |to| {
            let stepped = board.stepped(worker, to);
            stepped.sites(worker).iter().map(move |site| stepped.built(site))
        })
    })
}
