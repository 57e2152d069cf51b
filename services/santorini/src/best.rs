use turnwire_core::{Budget, Effort, Engine};
use turnwire_santorini::{Board, Color, Move, Santorini, Situation, Square, Squares};
use turnwire_search::{Node, search};

use crate::node::Position;
use crate::{LookAhead, Reading};

/// One part in so many of the time is kept for proving the move safe.
const PROOF_SHARE: u32 = 5;

/// The search, and the course's promise if there is a look-ahead.
pub(crate) struct Best {
    /// It never walks into a loss within this many turns that it could avoid.
    pub safe_turns: Option<u8>,
}

impl Engine<Santorini> for Best {
    fn choose(&self, situation: &Situation, effort: &Effort<'_>) -> Move {
        match *situation {
            Situation::Place { taken, .. } => place(taken),
            Situation::Play { color, board }
                if board.can_play(color) && board.winning_steps(color).is_empty() =>
            {
                self.play(&board, color, effort)
            }
            Situation::Play { .. } => situation.first_move(),
        }
    }
}

impl Best {
    fn play(&self, board: &Board, color: Color, effort: &Effort<'_>) -> Move {
        let (root, mut moves) = (Position { board: *board, color }, Vec::new());
        root.moves(false, &mut moves);
        moves.sort_by_key(|&(_, worth)| -worth);
        let candidates: Vec<_> = moves.into_iter().map(|(step, _)| step).collect();

        let time = effort.budget.time
            - effort.budget.time / PROOF_SHARE * u32::from(self.safe_turns.is_some());
        let found = search(
            &root,
            &candidates,
            &[],
            &Effort { budget: Budget { time, ..effort.budget }, ..*effort },
        );
        let look_ahead =
            LookAhead { turns: self.safe_turns.unwrap_or(1), reading: Reading::Forced };
        look_ahead.safest(
            board,
            color,
            found.moves.iter().filter_map(|step| step.play(board)),
            effort,
        )
    }
}

/// The two free squares nearest the centre.
fn place(taken: Option<[Square; 2]>) -> Move {
    let mut free: Vec<Square> = Squares::ALL
        .iter()
        .filter(|square| !taken.is_some_and(|taken| taken.contains(square)))
        .collect();
    free.sort_by_key(|square| square.row().abs_diff(2).pow(2) + square.column().abs_diff(2).pow(2));
    Move::Place([free[0], free[1]])
}
