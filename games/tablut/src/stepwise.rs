//! A whole game of Tablut. A move is written `e3-h3`.

use turnwire_core::{Ending, Game, GamePhase, Illegal, InvalidPosition, Stepwise};

use crate::{Board, History, Move, Notation, Position, Side, Situation, Tablut, Turn};

/// How many pieces have been captured when a phase begins.
const MIDDLE_CAPTURES: u32 = 2;
const END_CAPTURES: u32 = 7;

/// A position, and those that would be a draw if they came again.
#[derive(Clone)]
pub struct WithHistory {
    /// The position to move in.
    pub position: Position,
    history: History,
}

impl WithHistory {
    fn new(position: Position, seen: impl IntoIterator<Item = Position>) -> Self {
        let mut history = History::default();
        for earlier in seen {
            history.record(earlier.into());
        }
        Self { position, history }
    }
}

impl Stepwise for Tablut {
    type Position = WithHistory;
    type Key = Position;
    type Board = Board;

    fn opening(_seed: u64) -> WithHistory {
        WithHistory::new(Position::OPENING, [])
    }

    fn position_of(situation: &Situation, _seed: u64) -> Option<WithHistory> {
        Some(WithHistory::new(*situation.position(), situation.seen().iter().copied()))
    }

    fn situation(game: &WithHistory) -> Situation {
        Situation::new(game.position, game.history.seen()).expect("a position has a move")
    }

    fn key(game: &WithHistory) -> Position {
        game.position
    }

    fn mover(game: &WithHistory) -> usize {
        game.position.side as usize
    }

    fn phase(game: &WithHistory) -> GamePhase {
        let captures = Board::OPENING.piece_count() - game.position.board.piece_count();
        GamePhase::by_progress(captures, MIDDLE_CAPTURES, END_CAPTURES)
    }

    fn legal_moves(game: &WithHistory) -> Vec<Move> {
        let mut moves = Vec::with_capacity(game.position.count_moves() as usize);
        game.position.moves().for_each(|legal| moves.push(legal));
        moves
    }

    fn play(game: &mut WithHistory, chosen: &Move) -> Result<Option<Ending<Self>>, Illegal> {
        let mover = Some(game.position.side as usize);
        let played = game.position.play(*chosen).map_err(Illegal::new)?;
        let (winner, reason) = match played.position() {
            None if played.turn == Turn::WhiteWin => (mover, "the king has escaped"),
            None => (mover, "the king is captured"),
            Some(next) if next.count_moves() == 0 => (mover, "the opponent has no move"),
            Some(_) if game.history.record(played).turn == Turn::Draw => {
                (None, "a position is repeated")
            }
            Some(next) => {
                game.position = next;
                return Ok(None);
            }
        };
        Ok(Some(Ending { board: played.board, winner, reason }))
    }

    fn read_move(_: &WithHistory, text: &str) -> Result<Move, Illegal> {
        let move_form = |error| Illegal(format!("a move is written as e3-h3, and {error}"));
        text.trim().parse().map_err(move_form)
    }

    fn write_move(chosen: &Move) -> String {
        chosen.to_string()
    }

    fn read_notation(text: &str, _seed: u64) -> Result<WithHistory, InvalidPosition> {
        let Notation(position) = text.parse()?;
        Ok(WithHistory::new(position, []))
    }

    fn write_notation(game: &WithHistory) -> String {
        Notation(game.position).to_string()
    }

    fn write_memory(game: &WithHistory) -> String {
        game.history.seen().iter().map(|&seen| format!("{}\n", Notation(seen))).collect()
    }

    fn with_memory(game: WithHistory, text: &str) -> Option<WithHistory> {
        let read = |line: &str| {
            let (board, side) = line.split_once(' ')?;
            Some(Position { board: board.parse().ok()?, side: Side::ALL[Self::seat(side)?] })
        };
        let seen: Vec<Position> = text.lines().map(read).collect::<Option<_>>()?;
        Some(WithHistory::new(game.position, seen))
    }
}
