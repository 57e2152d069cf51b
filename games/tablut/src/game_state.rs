use std::fmt;

use rand::seq::IteratorRandom;
use turnwire_core::{Answer, Illegal, Opening, Outcome, Question, Verdict, seeded};

use crate::bits::reach;
use crate::{Board, History, Position, Side, Situation, State, Tablut, Turn};

/// The random moves of a varied opening: two for each side.
const VARIED_MOVES: usize = 4;

/// The referee's state.
pub struct GameState {
    state: State,
    history: History,
    /// Who is asked next, until both have heard the result.
    asked: Option<Side>,
    has_begun: bool,
}

impl GameState {
    /// Both sides hear of every state: the one that waits first, and at the end white first.
    fn announce(&mut self, state: State) {
        self.state = state.settled();
        self.asked = Some(self.state.turn.side().map_or(Side::White, Side::opponent));
        self.has_begun = true;
    }

    fn has_heard(&mut self, side: Side) {
        self.asked = self.state.turn.side().or((side == Side::White).then_some(Side::Black));
    }
}

/// A few random moves that take nothing, and leave neither side anything to take.
fn varied_opening(seed: u64) -> Position {
    let can_take = |position: Position| {
        let (own, occupied) = (position.board.pieces(position.side), position.board.occupied());
        position.capturing_squares() & reach(own, occupied) != 0
    };
    let is_quiet = |&position: &Position| {
        position.board.occupied().count_ones() == Board::OPENING.occupied().count_ones()
            && !Side::ALL.into_iter().any(|side| can_take(Position { side, ..position }))
    };
    let mut random = seeded(seed);
    // Every first move leaves a soldier to be taken, so only the last position can be asked to be quiet.
    let wander = || {
        (0..VARIED_MOVES).fold(Position::OPENING, |position, _| {
            position.moves().choose(&mut random).map_or(position, |step| position.after(step).0)
        })
    };
    std::iter::repeat_with(wander).find(is_quiet).unwrap_or(Position::OPENING)
}

impl turnwire_core::GameState<Tablut> for GameState {
    fn new(seed: u64, opening: Opening) -> Self {
        let position =
            if opening == Opening::Varied { varied_opening(seed) } else { Position::OPENING };
        Self {
            state: position.into(),
            history: History::default(),
            asked: Some(Side::White),
            has_begun: false,
        }
    }

    fn pending(&self) -> Option<(usize, Question<Tablut>)> {
        let side = self.asked?;
        let question = match self.state.position().filter(|position| position.side == side) {
            _ if !self.has_begun => Question::Greet(side),
            Some(position) => Question::Choose(Situation::new(position, self.history.seen())?),
            None => Question::Notify(self.state),
        };
        Some((side as usize, question))
    }

    fn accept(&mut self, answer: &Answer<Tablut>) -> Verdict {
        let side = self.asked.ok_or_else(Illegal::out_of_order)?;
        let to_move = self.state.position().filter(|position| position.side == side);
        match (self.has_begun, to_move, answer) {
            (false, _, Answer::Name(_)) if side == Side::White => self.asked = Some(Side::Black),
            (false, _, Answer::Name(_)) => self.announce(self.state),
            (true, None, Answer::Acknowledged) => self.has_heard(side),
            (true, Some(position), &Answer::Move(step)) => {
                let state = self.history.record(position.play(step).map_err(Illegal::new)?);
                self.announce(state);
            }
            _ => return Err(Illegal::out_of_order()),
        }
        Ok(None)
    }

    fn eject(&mut self) {
        match (self.asked, self.outcome()) {
            (Some(side), None) => {
                self.announce(State { turn: side.opponent().wins(), ..self.state })
            }
            (Some(side), Some(_)) => self.has_heard(side),
            (None, _) => {}
        }
    }

    fn outcome(&self) -> Option<Outcome> {
        match self.state.turn {
            Turn::White | Turn::Black => None,
            Turn::WhiteWin => Some(Outcome::Won(Side::White as usize)),
            Turn::BlackWin => Some(Outcome::Won(Side::Black as usize)),
            Turn::Draw => Some(Outcome::Drawn),
        }
    }
}

impl fmt::Display for GameState {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.state.fmt(f)
    }
}
