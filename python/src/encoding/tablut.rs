//! Tablut's observations and actions.

use std::array::from_fn;
use std::sync::LazyLock;

use turnwire_core::{Illegal, InvalidPosition};
use turnwire_tablut::{
    Board, Move, Pawn, Position, Side, Situation, Square, Tablut, WithHistory, bits,
};

use super::encoded::Encoded;

const SQUARES: usize = 81;
/// A piece goes to one of nine columns, or to one of nine rows.
const DESTINATIONS: usize = 18;
const PIECE_PLANES: [Pawn; 3] = [Pawn::White, Pawn::Black, Pawn::King];
const IS_BLACK_PLANE: usize = 3;
const PLANES: usize = 4;

/// [`action_of`] each two squares, since its divisions would take most of a batch's time.
static ACTION_OF_MOVE: LazyLock<[[u16; SQUARES]; SQUARES]> = LazyLock::new(|| {
    let square = |index| Square::from_index(index).expect("the index is in range");
    let action = |from, to| action_of(Move { from: square(from), to: square(to) }) as u16;
    from_fn(|from| from_fn(|to| action(from, to)))
});

impl Encoded for Tablut {
    const ACTIONS: usize = SQUARES * DESTINATIONS;
    const OBSERVATION_SHAPE: &'static [usize] = &[9, 9, PLANES];
    const HIGHEST_VALUE: i8 = 1;

    fn for_each_legal_action(game: &WithHistory, _: &[usize], visit: impl FnMut(usize)) {
        let actions = &*ACTION_OF_MOVE;
        let look_up = |Move { from, to }| usize::from(actions[from.index()][to.index()]);
        game.position.moves().map(look_up).for_each(visit);
    }

    fn move_of(_: &WithHistory, _: &[usize], action: usize) -> Result<Option<Move>, Illegal> {
        let from = Square::from_index(action / DESTINATIONS).expect("the action is in range");
        let to = match (action % DESTINATIONS) as u8 {
            column @ 0..9 => Square::new(from.row(), column),
            row_plus_9 => Square::new(row_plus_9 - 9, from.column()),
        };
        Ok(to.map(|to| Move { from, to }))
    }

    fn actions_of(chosen: &Move) -> Vec<usize> {
        vec![action_of(*chosen)]
    }

    fn observe(game: &WithHistory, _: &[usize], seat: usize, out: &mut [i8]) {
        Self::observe_board(&game.position.board, seat, out);
    }

    fn observe_board(board: &Board, seat: usize, out: &mut [i8]) {
        let pieces = [board.soldiers(Side::White), board.soldiers(Side::Black), board.king().bit()];
        for (plane, squares) in pieces.into_iter().enumerate() {
            for square in bits::squares(squares) {
                out[PLANES * square.index() + plane] = 1;
            }
        }
        for planes in out.chunks_exact_mut(PLANES) {
            planes[IS_BLACK_PLANE] = seat as i8;
        }
    }

    fn read_observation(observation: &[i8]) -> Result<Situation, InvalidPosition> {
        let piece_on = |(index, planes): (usize, &[i8])| {
            let plane = planes[..PIECE_PLANES.len()].iter().position(|&value| value == 1)?;
            Some((Square::from_index(index)?, PIECE_PLANES[plane]))
        };
        let pieces = observation.chunks_exact(PLANES).enumerate().filter_map(piece_on);
        let board = Board::new(pieces).map_err(InvalidPosition::new)?;
        let side = if observation[IS_BLACK_PLANE] == 0 { Side::White } else { Side::Black };
        Situation::new(Position { board, side }, &[]).ok_or_else(InvalidPosition::game_over)
    }
}

#[inline]
fn action_of(Move { from, to }: Move) -> usize {
    let destination = if from.row() == to.row() { to.column() } else { 9 + to.row() };
    DESTINATIONS * from.index() + usize::from(destination)
}
