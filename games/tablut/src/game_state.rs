//! One game as the referee sees it: whom to ask what, and who has won.

use std::fmt;

use turnwire_core::{
    Answer, GameState, Illegal, InvalidPosition, Opening, Outcome, Question, Refereed, Verdict,
};

use crate::opening::varied_opening;
use crate::{History, Notation, Position, Side, Situation, State, Tablut, Turn};

impl Refereed for Tablut {
    type GameState = TablutState;

    const BALANCED_OPENINGS: Option<&str> = Some(include_str!("balanced_openings.txt"));
}

/// The referee's state of one game.
pub struct TablutState {
    /// The latest state for the clients.
    state: State,
    history: History,
    /// The side that gets the next question. It is `None` once both have been sent the result.
    side_to_ask: Option<Side>,
    /// Whether the referee is still asking for names.
    is_greeting: bool,
}

impl TablutState {
    fn starting_from(position: Position) -> Self {
        Self {
            state: State::from(position),
            history: History::default(),
            side_to_ask: Some(Side::White),
            is_greeting: true,
        }
    }

    fn accept_name(&mut self, side: Side) {
        match side {
            Side::White => self.side_to_ask = Some(Side::Black),
            Side::Black => self.announce(self.state),
        }
    }

    /// Starts to send `state` to both sides.
    fn announce(&mut self, state: State) {
        self.state = state.ended_if_stuck();
        self.is_greeting = false;

        // The side that waits gets a state before the side that moves. White gets a result first.
        self.side_to_ask = match self.state.turn.side() {
            Some(mover) => Some(mover.opponent()),
            None => Some(Side::White),
        };
    }

    /// Goes on to the other side, if it has yet to get the state that `notified` has just got.
    fn finish_notifying(&mut self, notified: Side) {
        self.side_to_ask = match self.state.turn.side() {
            Some(mover) => Some(mover),
            None if notified == Side::White => Some(Side::Black),
            None => None,
        };
    }
}

impl GameState<Tablut> for TablutState {
    fn new(seed: u64, opening: Opening) -> Self {
        let position = match opening {
            Opening::Standard => Position::OPENING,
            Opening::Varied => varied_opening(seed),
        };
        Self::starting_from(position)
    }

    fn from_notation(notation: &str, _: u64) -> Result<Self, InvalidPosition> {
        let Notation(position) = notation.parse()?;
        Ok(Self::starting_from(position))
    }

    fn notation(&self) -> Option<String> {
        Some(Notation(self.state.position()?).to_string())
    }

    fn pending(&self) -> Option<(usize, Question<Tablut>)> {
        let side = self.side_to_ask?;
        let question = if self.is_greeting {
            Question::Greet(side)
        } else if let Some(position) = self.state.position_for(side) {
            Question::Choose(Situation::new(position, self.history.seen())?)
        } else {
            Question::Notify(self.state)
        };
        Some((side.seat(), question))
    }

    fn accept(&mut self, answer: &Answer<Tablut>) -> Verdict {
        let side = self.side_to_ask.ok_or_else(Illegal::out_of_order)?;
        match (answer, self.state.position_for(side)) {
            (Answer::Name(_), _) if self.is_greeting => self.accept_name(side),
            _ if self.is_greeting => return Err(Illegal::out_of_order()),
            (Answer::Acknowledged, None) => self.finish_notifying(side),
            (Answer::Move(chosen), Some(position)) => {
                let after_move = position.play(*chosen).map_err(Illegal::new)?;
                let state = self.history.record(after_move);
                self.announce(state);
            }
            _ => return Err(Illegal::out_of_order()),
        }
        Ok(None)
    }

    fn eject(&mut self) {
        let Some(side) = self.side_to_ask else { return };
        if self.state.turn.is_game_over() {
            self.finish_notifying(side);
        } else {
            self.announce(self.state.lost_by(side));
        }
    }

    fn declare_draw(&mut self) {
        self.announce(State { turn: Turn::Draw, ..self.state });
    }

    fn outcome(&self) -> Option<Outcome> {
        match self.state.turn {
            Turn::White | Turn::Black => None,
            Turn::WhiteWin => Some(Outcome::Won(Side::White.seat())),
            Turn::BlackWin => Some(Outcome::Won(Side::Black.seat())),
            Turn::Draw => Some(Outcome::Drawn),
        }
    }
}

impl fmt::Display for TablutState {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.state.fmt(f)
    }
}
