//! Santorini's observations and actions. A placement takes an action for each worker.

use turnwire_core::{Illegal, InvalidPosition};
use turnwire_santorini::{
    Board, Color, Direction, IllegalMove, Move, Play, Santorini, Situation, Square, Squares,
};

use super::encoded::Encoded;

const SQUARES: usize = 25;
const STEPS: usize = Direction::ALL.len();
/// The build after a winning step, which has none.
const NO_BUILD: usize = STEPS;
const BUILDS: usize = STEPS + 1;
/// The actions below this are plays. Each of the others places a worker on one square.
const FIRST_PLACEMENT: usize = 2 * STEPS * BUILDS;

/// The first planes are the four storeys.
const STOREYS: usize = 4;
const OWN_WORKERS_PLANE: usize = STOREYS;
const OTHER_WORKERS_PLANE: usize = STOREYS + 2;
const IS_WHITE_PLANE: usize = STOREYS + 4;
const PLANES: usize = STOREYS + 5;

impl Encoded for Santorini {
    const ACTIONS: usize = FIRST_PLACEMENT + SQUARES;
    const OBSERVATION_SHAPE: &'static [usize] = &[5, 5, PLANES];
    const HIGHEST_VALUE: i8 = 1;

    fn for_each_legal_action(situation: &Situation, picked: &[usize], visit: impl FnMut(usize)) {
        match *situation {
            Situation::Play { color, board } => board.plays(color).map(play_action).for_each(visit),
            Situation::Place { taken, .. } => {
                let free = Squares::ALL
                    .iter()
                    .filter(|square| !taken.iter().flatten().any(|other| other == square));
                free.map(placement_action)
                    .filter(|action| !picked.contains(action))
                    .for_each(visit);
            }
        }
    }

    fn move_of(
        situation: &Situation,
        picked: &[usize],
        action: usize,
    ) -> Result<Option<Move>, Illegal> {
        match (*situation, placed_square(action)) {
            (Situation::Play { color, .. }, None) => Ok(Some(Move::Play(Play {
                worker: color.workers()[action / (STEPS * BUILDS)],
                step: Direction::ALL[action / BUILDS % STEPS],
                build: Direction::ALL.get(action % BUILDS).copied(),
            }))),
            (Situation::Place { taken: Some(taken), .. }, Some(square))
                if taken.contains(&square) =>
            {
                Err(Illegal::new(IllegalMove::Taken(square)))
            }
            (Situation::Place { .. }, Some(square)) => {
                let first = picked.first().copied().and_then(placed_square);
                Ok(first.map(|first| Move::Place([first, square])))
            }
            (Situation::Place { .. }, None) => Err(Illegal::new("a worker must be placed first")),
            (Situation::Play { .. }, Some(_)) => Err(Illegal::new("all the workers are placed")),
        }
    }

    fn actions_of(chosen: &Move) -> Vec<usize> {
        match *chosen {
            Move::Place(squares) => squares.map(placement_action).into(),
            Move::Play(play) => vec![play_action(play)],
            Move::Stuck => Vec::new(),
        }
    }

    fn observe(situation: &Situation, picked: &[usize], seat: usize, out: &mut [i8]) {
        match *situation {
            Situation::Play { board, .. } => Self::observe_board(&board, seat, out),
            Situation::Place { color, taken } => {
                let placed = picked.iter().copied().filter_map(placed_square);
                mark_workers(placed, color, seat, out);
                mark_workers(taken.into_iter().flatten(), color.opponent(), seat, out);
                mark_seat(seat, out);
            }
        }
    }

    fn observe_board(board: &Board, seat: usize, out: &mut [i8]) {
        for storey in 0..STOREYS {
            for square in board.at_least(storey as u8 + 1).iter() {
                out[PLANES * square.index() + storey] = 1;
            }
        }
        for color in Color::ALL {
            mark_workers(color.workers().map(|worker| board.square(worker)), color, seat, out);
        }
        mark_seat(seat, out);
    }

    fn read_observation(observation: &[i8]) -> Result<Situation, InvalidPosition> {
        let squares = || observation.chunks_exact(PLANES);
        let square_in = |plane: usize| {
            squares().position(|planes| planes[plane] == 1).and_then(Square::from_index)
        };
        let workers_from = |plane: usize| Some([square_in(plane)?, square_in(plane + 1)?]);
        let color = if observation[IS_WHITE_PLANE] == 0 { Color::Blue } else { Color::White };

        let (own, other) = (workers_from(OWN_WORKERS_PLANE), workers_from(OTHER_WORKERS_PLANE));
        let [blue, white] = match (own, other) {
            (_, Some([first, second])) if first == second => {
                return Err(InvalidPosition::new(IllegalMove::Taken(first)));
            }
            (Some(own), Some(other)) if color == Color::Blue => [own, other],
            (Some(own), Some(other)) => [other, own],
            _ => return Ok(Situation::Place { color, taken: other }),
        };

        let mut heights = [0; SQUARES];
        for (height, planes) in heights.iter_mut().zip(squares()) {
            *height = planes[..STOREYS].iter().filter(|&&value| value == 1).count() as u8;
        }
        let board = Board::new(heights, [blue[0], blue[1], white[0], white[1]]);
        Ok(Situation::Play { color, board: board.map_err(InvalidPosition::new)? })
    }
}

#[inline]
pub fn play_action(Play { worker, step, build }: Play) -> usize {
    let is_second = worker != worker.color().workers()[0];
    let build = build.map_or(NO_BUILD, |direction| direction as usize);
    (usize::from(is_second) * STEPS + step as usize) * BUILDS + build
}

fn placement_action(square: Square) -> usize {
    FIRST_PLACEMENT + square.index()
}

fn placed_square(action: usize) -> Option<Square> {
    Square::from_index(action.checked_sub(FIRST_PLACEMENT)?)
}

/// Marks workers 1 and 2 of `color`, as far as they are placed.
fn mark_workers(
    squares: impl IntoIterator<Item = Square>,
    color: Color,
    seat: usize,
    out: &mut [i8],
) {
    let first_plane = if color as usize == seat { OWN_WORKERS_PLANE } else { OTHER_WORKERS_PLANE };
    for (plane, square) in (first_plane..).zip(squares) {
        out[PLANES * square.index() + plane] = 1;
    }
}

fn mark_seat(seat: usize, out: &mut [i8]) {
    for planes in out.chunks_exact_mut(PLANES) {
        planes[IS_WHITE_PLANE] = seat as i8;
    }
}
