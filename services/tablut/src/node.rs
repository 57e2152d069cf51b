//! Tablut as the shared search sees it.

use turnwire_search::{Moves, Node, Score, fingerprint};
use turnwire_tablut::bits::{EDGE, each_way, reach, squares};
use turnwire_tablut::{Board, Move, Position, Side};

const CAPTURE_ORDER: Score = 1 << 15;
const KING_ORDER: Score = 1 << 10;

#[derive(Clone, Copy)]
pub(crate) struct Searched(pub Position);

/// The squares of the king's open lines to the edge.
fn escape_lines(board: &Board) -> u128 {
    each_way(|direction| {
        let line = direction.slide(board.king().bit(), board.occupied());
        if line & EDGE == 0 { 0 } else { line }
    })
}

fn can_win(position: &Position) -> bool {
    let board = &position.board;
    match position.side {
        Side::White => escape_lines(board) != 0,
        Side::Black => {
            let squares = position.regicide_squares();
            squares != 0 && squares & reach(board.soldiers(Side::Black), board.occupied()) != 0
        }
    }
}

impl Searched {
    /// Adds the moves that end on one of `targets`.
    fn moves_to(&self, targets: u128, moves: &mut Moves<Self>) {
        let (board, captures) = (&self.0.board, self.0.capturing_squares());
        for from in squares(board.pieces(self.0.side)) {
            let worth = if from == board.king() { KING_ORDER } else { 0 };
            let entry = |to: turnwire_tablut::Square| {
                (Move { from, to }, if captures & to.bit() == 0 { worth } else { CAPTURE_ORDER })
            };
            moves.extend(squares(reach(from.bit(), board.occupied()) & targets).map(entry));
        }
    }
}

impl Node for Searched {
    type Move = Move;
    const CODES: usize = 81 * 81;

    fn code(step: Move) -> u16 {
        (81 * step.from.index() + step.to.index()) as u16
    }

    fn key(&self) -> u64 {
        let Position { board, side } = &self.0;
        let [white, black] = Side::ALL.map(|side| board.soldiers(side));
        let rest = (white >> 64) as u64
            | ((black >> 64) as u64) << 20
            | (board.king().index() as u64) << 40
            | (*side as u64) << 50;
        fingerprint([white as u64, black as u64, rest])
    }

    fn wins_at_once(&self) -> bool {
        can_win(&self.0)
    }

    fn is_threatened(&self) -> bool {
        can_win(&Position { side: self.0.side.opponent(), ..self.0 })
    }

    fn moves(&self, threatened: bool, moves: &mut Moves<Self>) {
        let must_block = threatened && self.0.side == Side::Black;
        self.moves_to(if must_block { escape_lines(&self.0.board) } else { u128::MAX }, moves);
    }

    fn noisy_moves(&self, moves: &mut Moves<Self>) {
        let board = &self.0.board;
        let captures =
            self.0.capturing_squares() & reach(board.pieces(self.0.side), board.occupied());
        if captures != 0 {
            self.moves_to(captures, moves);
        }
    }

    fn after(&self, step: Move) -> Self {
        Self(self.0.after(step).0)
    }

    fn evaluate(&self) -> Score {
        let for_white = crate::evaluate::for_white(&self.0.board);
        if self.0.side == Side::White { for_white } else { -for_white }
    }
}
