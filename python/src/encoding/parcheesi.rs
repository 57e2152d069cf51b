//! Parcheesi's observations and actions. A turn takes an action for each of its moves.

use turnwire_core::{Illegal, InvalidPosition};
use turnwire_parcheesi::{
    Board, Color, Dice, Move, Parcheesi, Pawn, Place, Roll, Situation, Turn, TurnSoFar,
};

use super::encoded::Encoded;

/// Each die and bonus.
const DISTANCES: [u8; 8] = [1, 2, 3, 4, 5, 6, 10, 20];
/// A pawn enters, or goes one of the distances.
const ACTIONS_PER_PAWN: usize = 1 + DISTANCES.len();
const PASS: usize = 4 * ACTIONS_PER_PAWN;

/// The first numbers of an observation are the progress of each pawn.
const FIRST_DIE_INDEX: usize = 16;
const DOUBLES_INDEX: usize = FIRST_DIE_INDEX + DISTANCES.len();
const SEAT_INDEX: usize = DOUBLES_INDEX + 1;

impl Encoded for Parcheesi {
    const ACTIONS: usize = PASS + 1;
    const OBSERVATION_SHAPE: &'static [usize] = &[SEAT_INDEX + 1];
    const HIGHEST_VALUE: i8 = 76;

    fn for_each_legal_action(roll: &Roll, picked: &[usize], mut visit: impl FnMut(usize)) {
        let (_, so_far) = begun_turn(&roll.situation, picked);
        if so_far.next_moves.is_empty() {
            visit(PASS);
        }
        so_far.next_moves.iter().map(action_of).for_each(visit);
    }

    fn move_of(roll: &Roll, picked: &[usize], action: usize) -> Result<Option<Turn>, Illegal> {
        let (mut steps, mut so_far) = begun_turn(&roll.situation, picked);
        if action != PASS || !so_far.next_moves.is_empty() {
            steps.push(step_of(&so_far, action).ok_or_else(|| explain(&so_far, action))?);
            so_far = after(&roll.situation, &steps);
        }
        let is_complete = so_far.next_moves.is_empty();
        is_complete.then(|| Turn::try_from(&steps[..]).map_err(Illegal::new)).transpose()
    }

    fn actions_of(turn: &Turn) -> Vec<usize> {
        if turn.is_empty() { vec![PASS] } else { turn.iter().map(action_of).collect() }
    }

    fn observe(roll: &Roll, picked: &[usize], seat: usize, out: &mut [i8]) {
        let (_, so_far) = begun_turn(&roll.situation, picked);
        Self::observe_board(&so_far.board, seat, out);
        if seat != roll.situation.color as usize {
            return;
        }
        for (index, distance) in DISTANCES.into_iter().enumerate() {
            let count = so_far.remaining.iter().filter(|&&value| value == distance).count();
            out[FIRST_DIE_INDEX + index] = count as i8;
        }
        out[DOUBLES_INDEX] = roll.situation.earlier_doubles as i8;
    }

    fn observe_board(board: &Board, seat: usize, out: &mut [i8]) {
        let progress = colors_from(seat).flat_map(|color| board.progress(color));
        for (number, steps) in out.iter_mut().zip(progress) {
            *number = steps as i8;
        }
        out[SEAT_INDEX] = seat as i8;
    }

    fn read_observation(observation: &[i8]) -> Result<Situation, InvalidPosition> {
        let seat = observation[SEAT_INDEX] as usize % Color::ALL.len();
        let pawns = colors_from(seat).flat_map(Color::pawns);
        let places =
            pawns.zip(observation).map(|(pawn, &progress)| (pawn, place_at(pawn, progress)));
        let board = Board::new(places).map_err(InvalidPosition::new)?;

        let counts = DISTANCES.into_iter().zip(&observation[FIRST_DIE_INDEX..]);
        let faces = counts.flat_map(|(face, &count)| std::iter::repeat_n(face, count as usize));
        let dice = Dice::new(&Vec::from_iter(faces)).map_err(InvalidPosition::new)?;
        let mut situation = Situation::new(board, Color::ALL[seat], dice);
        situation.earlier_doubles = (observation[DOUBLES_INDEX] as u8).min(2);
        Ok(situation)
    }
}

/// The colours in the order of play, beginning with the one in `seat`.
fn colors_from(seat: usize) -> impl Iterator<Item = Color> {
    Color::ALL.into_iter().cycle().skip(seat).take(Color::ALL.len())
}

fn place_at(pawn: Pawn, progress: i8) -> Place {
    let squares = (0..=u8::MAX).flat_map(|square| [Place::Ring(square), Place::Row(square)]);
    let is_there = |place: &Place| place.progress(pawn.color()) == Some(progress as u8);
    squares.chain([Place::Home]).find(is_there).unwrap_or(Place::Start)
}

/// The moves that the `picked` actions stand for, and where they leave the turn.
fn begun_turn(situation: &Situation, picked: &[usize]) -> (Vec<Move>, TurnSoFar) {
    let mut steps = Vec::new();
    let mut so_far = after(situation, &steps);
    for &action in picked {
        steps.extend(step_of(&so_far, action));
        so_far = after(situation, &steps);
    }
    (steps, so_far)
}

fn after(situation: &Situation, legal_steps: &[Move]) -> TurnSoFar {
    situation.turn_so_far(legal_steps).expect("each step was among the next moves")
}

fn step_of(so_far: &TurnSoFar, action: usize) -> Option<Move> {
    so_far.next_moves.iter().copied().find(|step| action_of(step) == action)
}

fn action_of(step: &Move) -> usize {
    let distance_index = DISTANCES.iter().position(|&known| Some(known) == step.distance());
    ACTIONS_PER_PAWN * usize::from(step.pawn().id()) + distance_index.map_or(0, |index| index + 1)
}

fn explain(so_far: &TurnSoFar, action: usize) -> Illegal {
    let pawn = action / ACTIONS_PER_PAWN;
    let refused = match action % ACTIONS_PER_PAWN {
        _ if action == PASS => "a player that has a move cannot pass".to_owned(),
        0 => format!("pawn {pawn} cannot enter now"),
        index => format!("pawn {pawn} cannot move {} now", DISTANCES[index - 1]),
    };
    let legal: Vec<usize> = so_far.next_moves.iter().map(action_of).collect();
    let legal = if legal.is_empty() { vec![PASS] } else { legal };
    Illegal(format!(
        "{refused}; the dice are {:?}, and the legal actions {legal:?}",
        so_far.remaining
    ))
}
