//! Sets up a position of Tablut: a tool puts down a soldier, moves the king, or clears a square.

use turnwire_core::{Editable, InvalidPosition, Setting, Stepwise, Tool};

use crate::bits::EDGE;
use crate::{Board, Pawn, Position, Side, Situation, Square, Tablut, WithHistory};

/// What each tool leaves on its square.
const PAWN_OF_TOOL: [Pawn; 4] = [Pawn::White, Pawn::Black, Pawn::King, Pawn::Empty];

impl Editable for Tablut {
    fn tools() -> Vec<Tool> {
        vec![
            Tool::new("white soldier", "white"),
            Tool::new("black soldier", "black"),
            Tool::new("king", "king"),
            Tool::clearing("remove"),
        ]
    }

    fn use_tool(
        game: &WithHistory,
        tool: usize,
        spot: usize,
    ) -> Result<WithHistory, InvalidPosition> {
        let Position { board, side } = game.position;
        let put = PAWN_OF_TOOL[tool];
        let pawn_on = |square: Square| match board.pawn(square) {
            _ if square.index() == spot => put,
            Pawn::King if put == Pawn::King => Pawn::Empty,
            pawn => pawn,
        };
        let board = Board::new(Square::all().map(|square| (square, pawn_on(square))));
        to_move(side, board.map_err(InvalidPosition::new)?)
    }

    fn settings(game: &WithHistory) -> Vec<Setting> {
        vec![Setting::mover::<Self>(game)]
    }

    fn with_settings(
        game: &WithHistory,
        choices: &[usize],
    ) -> Result<WithHistory, InvalidPosition> {
        to_move(Side::ALL[choices[0]], game.position.board)
    }
}

fn to_move(side: Side, board: Board) -> Result<WithHistory, InvalidPosition> {
    if board.king().is_in(EDGE) {
        return Err(InvalidPosition::new("a king on the edge has already escaped"));
    }
    Situation::new(Position { board, side }, &[])
        .and_then(|situation| Tablut::position_of(&situation, 0))
        .ok_or_else(|| InvalidPosition::new(format!("{side} would have no move")))
}
