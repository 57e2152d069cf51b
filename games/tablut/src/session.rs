//! The client's end of a connection, which turns the server's states into questions.

use turnwire_core::{Dialler, Phase, ProtocolError, Question, Session};

use crate::{History, Side, Situation, Tablut, Turn, json};

/// Limits how many positions a server can make us keep. A real game has far fewer moves between
/// two captures.
const HISTORY_CACHE_SIZE: usize = 2000;

/// A client sends its name, gets the state after every move, and answers when the turn is its own.
pub struct TablutSession {
    side: Side,
    history: History,
    /// The turn in the latest state. It is `None` until the game begins.
    last_turn: Option<Turn>,
}

impl Session<Tablut> for TablutSession {
    fn new(_: Dialler, seat: usize) -> Self {
        let history = History::with_cache(HISTORY_CACHE_SIZE);
        Self { side: Side::ALL[seat % 2], history, last_turn: None }
    }

    fn implicit_question(&self) -> Option<Question<Tablut>> {
        Some(Question::Greet(self.side))
    }

    fn read_question(&mut self, message: &[u8]) -> Result<Question<Tablut>, ProtocolError> {
        let state = json::read_state(message)?;

        // The server does not remember the first position of a game, so neither do we.
        let is_first_state = self.last_turn.is_none();
        if !is_first_state {
            self.history.record(state);
        }
        self.last_turn = Some(state.turn);

        // If it is our turn but we have no move, we can only wait, as the server does.
        if let Some(position) = state.position_for(self.side)
            && let Some(situation) = Situation::new(position, self.history.seen())
        {
            return Ok(Question::Choose(situation));
        }
        Ok(Question::Notify(state))
    }

    fn phase(&self) -> Phase {
        match self.last_turn {
            None => Phase::Waiting,
            Some(turn) if turn.is_game_over() => Phase::Closed,
            Some(_) => Phase::Playing,
        }
    }

    /// The official server reports a timeout only by exiting.
    fn check_disconnect(&self) -> Result<(), ProtocolError> {
        let Some(turn) = self.last_turn else {
            return Err(ProtocolError::new("the server hung up before the game began"));
        };
        match turn.side() {
            None => Ok(()),
            Some(side) if side == self.side => Err(ProtocolError::new(
                "the server hung up on our turn: \
                 we had no move, or its time limit is shorter than ours",
            )),
            Some(opponent) => Err(ProtocolError(format!(
                "the server hung up on the opponent's turn: likely a timeout by {opponent}"
            ))),
        }
    }
}
