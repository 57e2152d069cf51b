use turnwire_core::{Dialler, Phase, ProtocolError, Question};

use crate::{History, Side, Situation, Tablut, Turn, json};

/// Far more moves than a real game has between captures. It bounds what a server can make us keep.
const REMEMBERED: usize = 2000;

/// A client sends its name, hears the state after every move, and answers when the turn is its own.
pub struct Session {
    side: Side,
    history: History,
    turn: Option<Turn>,
}

impl turnwire_core::Session<Tablut> for Session {
    fn new(_: Dialler, seat: usize) -> Self {
        Self { side: Side::ALL[seat % 2], history: History::with_cache(REMEMBERED), turn: None }
    }

    fn implicit_question(&self) -> Option<Question<Tablut>> {
        Some(Question::Greet(self.side))
    }

    fn read_question(&mut self, message: &[u8]) -> Result<Question<Tablut>, ProtocolError> {
        let state = json::read_state(message)?;
        if self.turn.replace(state.turn).is_some() {
            self.history.record(state);
        }
        // With no move we can only wait, as the server does.
        let ours = state.position().filter(|position| position.side == self.side);
        let situation = ours.and_then(|position| Situation::new(position, self.history.seen()));
        Ok(situation.map_or(Question::Notify(state), Question::Choose))
    }

    fn phase(&self) -> Phase {
        match self.turn.map(Turn::side) {
            None => Phase::Waiting,
            Some(Some(_)) => Phase::Playing,
            Some(None) => Phase::Closed,
        }
    }

    /// The official server reports a timeout only by exiting.
    fn check_disconnect(&self) -> Result<(), ProtocolError> {
        Err(ProtocolError(match self.turn.map(Turn::side) {
            None => "the server hung up before the game began".to_owned(),
            Some(Some(side)) if side == self.side => {
                "the server hung up on our turn: we had no move, or its time limit is shorter than ours".to_owned()
            }
            Some(Some(side)) => format!("the server hung up on the opponent's turn: likely a timeout by {side}"),
            Some(None) => return Ok(()),
        }))
    }
}
