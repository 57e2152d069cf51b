//! A whole game of Santorini. A placement is written `11,13`, and a play `1:N:SE`.

use turnwire_core::{Ending, GamePhase, Illegal, InvalidPosition, Stepwise, excerpt, parse_mover};

use crate::board::DOME_HEIGHT;
use crate::{Board, Color, Direction, Move, Notation, Play, Santorini, Situation, Square};

/// How many storeys have been built when a phase begins. Each play builds one.
const MIDDLE_STOREYS: u32 = 12;
const END_STOREYS: u32 = 30;

const NO_BUILDINGS: &str = "00000/00000/00000/00000/00000";
/// Stands in the notation for the workers of a colour that has not placed them.
const NOT_PLACED: &str = "-";

impl Stepwise for Santorini {
    type Position = Situation;
    type Key = (Color, Option<[Square; 2]>, Option<Board>);
    type Board = Board;

    fn opening(_seed: u64) -> Situation {
        Situation::Place { color: Color::Blue, taken: None }
    }

    fn position_of(situation: &Situation, _seed: u64) -> Option<Situation> {
        match situation {
            Situation::Play { color, board } if !board.can_play(*color) => None,
            _ => Some(*situation),
        }
    }

    fn situation(situation: &Situation) -> Situation {
        *situation
    }

    fn key(situation: &Situation) -> Self::Key {
        match *situation {
            Situation::Place { color, taken } => (color, taken, None),
            Situation::Play { color, board } => (color, None, Some(board)),
        }
    }

    fn mover(situation: &Situation) -> usize {
        situation.color() as usize
    }

    fn phase(situation: &Situation) -> GamePhase {
        let Situation::Play { board, .. } = situation else { return GamePhase::Setup };
        let storeys = (1..=DOME_HEIGHT).map(|height| board.at_least(height).len()).sum();
        GamePhase::by_progress(storeys, MIDDLE_STOREYS, END_STOREYS)
    }

    fn legal_moves(situation: &Situation) -> Vec<Move> {
        situation.moves()
    }

    fn play(situation: &mut Situation, chosen: &Move) -> Result<Option<Ending<Self>>, Illegal> {
        if let (Situation::Play { color, board }, Move::Play(play)) = (*situation, *chosen) {
            let board = board.play(color, play).map_err(Illegal::new)?;
            let reason = match play.build {
                None => "its worker has reached level 3",
                Some(_) if !board.can_play(color.opponent()) => "the opponent has no move",
                Some(_) => {
                    *situation = Situation::Play { color: color.opponent(), board };
                    return Ok(None);
                }
            };
            return Ok(Some(Ending { board, winner: Some(color as usize), reason }));
        }

        situation.judge(*chosen).map_err(Illegal::new)?;
        let (Situation::Place { color, taken }, Move::Place(own)) = (*situation, *chosen) else {
            return Err(Illegal::out_of_order());
        };
        *situation = after_placement(color, own, taken);
        Ok(None)
    }

    fn read_move(situation: &Situation, text: &str) -> Result<Move, Illegal> {
        let text = text.trim();
        let play = read_play(text, situation.color()).map(Move::Play);
        play.or_else(|| read_squares(text).map(Move::Place)).ok_or_else(|| {
            Illegal(format!(
                "a placement is two squares, as in 11,13. A play is a worker, its step and its \
                 build, as in 1:N:SE. {} is neither",
                excerpt(text)
            ))
        })
    }

    fn write_move(chosen: &Move) -> String {
        match *chosen {
            Move::Place(squares) => write_squares(squares),
            Move::Play(play) => play.notation(),
            Move::Stuck => chosen.to_string(),
        }
    }

    fn read_notation(text: &str, _seed: u64) -> Result<Situation, InvalidPosition> {
        let words: Vec<&str> = text.split_whitespace().collect();
        if let [NO_BUILDINGS, workers, color] = words[..]
            && workers.contains(NOT_PLACED)
        {
            let color = Color::ALL[parse_mover::<Self>(color)?];
            let taken = read_squares(workers.trim_matches(['-', '/']));
            let situation = Situation::Place { color, taken };
            let is_apart = taken.is_none_or(|[first, second]| first != second);
            if !is_apart || workers != write_placed_workers(color, taken) {
                return Err(InvalidPosition::new("the workers of the colour that places are -"));
            }
            return Ok(situation);
        }
        let Notation { board, to_play } = text.parse()?;
        Ok(Situation::Play { color: to_play, board })
    }

    fn write_notation(situation: &Situation) -> String {
        match *situation {
            Situation::Place { color, taken } => {
                format!("{NO_BUILDINGS} {} {color}", write_placed_workers(color, taken))
            }
            Situation::Play { color, board } => Notation { board, to_play: color }.to_string(),
        }
    }
}

fn after_placement(color: Color, own: [Square; 2], taken: Option<[Square; 2]>) -> Situation {
    let Some(other) = taken else {
        return Situation::Place { color: color.opponent(), taken: Some(own) };
    };
    let [blue, white] = if color == Color::Blue { [own, other] } else { [other, own] };
    let board = Board::new([0; 25], [blue[0], blue[1], white[0], white[1]]);
    Situation::Play { color: Color::Blue, board: board.expect("the workers stand apart") }
}

fn read_play(text: &str, color: Color) -> Option<Play> {
    let read_direction = |name: &str| {
        Direction::ALL.into_iter().find(|direction| direction.name().eq_ignore_ascii_case(name))
    };
    let (number, directions) = text.split_once(':')?;
    let worker = color.workers()[["1", "2"].iter().position(|&known| known == number)?];
    let (step, build) = match directions.split_once(':') {
        Some((step, build)) => (step, Some(read_direction(build)?)),
        None => (directions, None),
    };
    Some(Play { worker, step: read_direction(step)?, build })
}

fn read_squares(text: &str) -> Option<[Square; 2]> {
    let read_square = |digits: &str| {
        let &[row, column] = digits.trim().as_bytes() else { return None };
        Square::new(row.wrapping_sub(b'0'), column.wrapping_sub(b'0'))
    };
    let (first, second) = text.split_once(',')?;
    Some([read_square(first)?, read_square(second)?])
}

fn write_squares([first, second]: [Square; 2]) -> String {
    format!("{}{},{}{}", first.row(), first.column(), second.row(), second.column())
}

/// Blue's workers and white's, while `color` has yet to place its own.
fn write_placed_workers(color: Color, taken: Option<[Square; 2]>) -> String {
    let other = taken.map_or(NOT_PLACED.to_owned(), write_squares);
    match color {
        Color::Blue => format!("{NOT_PLACED}/{other}"),
        Color::White => format!("{other}/{NOT_PLACED}"),
    }
}
