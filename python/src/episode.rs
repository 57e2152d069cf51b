//! One game that is played by actions, as an environment plays it.

use arrayvec::ArrayVec;
use turnwire_core::Illegal;

use crate::encoding::Encoded;
use crate::state::State;

/// The longest move is a turn of Parcheesi.
const MAX_ACTIONS_PER_MOVE: usize = 20;

#[derive(Clone)]
pub struct Episode<G: Encoded> {
    pub state: State<G>,
    /// The actions that the player has taken towards its next move.
    picked: ArrayVec<usize, MAX_ACTIONS_PER_MOVE>,
    moves: u32,
}

impl<G: Encoded> Episode<G> {
    pub fn new(state: State<G>) -> Self {
        Self { state, picked: ArrayVec::new(), moves: 0 }
    }

    /// Whether it has reached the referee's cap on a game's length, and is not over.
    pub fn is_truncated(&self) -> bool {
        self.moves >= G::MAX_MOVES && self.state.ending().is_none()
    }

    /// The episode after `action`, and the move that this has completed, if any.
    pub fn after(&self, action: i64) -> Result<(Self, Option<G::Move>), Illegal> {
        let position = self.state.position()?;
        let Some(action) = usize::try_from(action).ok().filter(|&action| action < G::ACTIONS)
        else {
            return Err(Illegal(format!("an action is 0 to {}, and not {action}", G::ACTIONS - 1)));
        };
        let with_number = |illegal| Illegal(format!("action {action} is illegal: {illegal}"));

        let Some(chosen) = G::move_of(position, &self.picked, action).map_err(with_number)? else {
            let mut longer = self.clone();
            longer.picked.push(action);
            return Ok((longer, None));
        };
        let state = self.state.play(&chosen).map_err(with_number)?;
        Ok((Self { moves: self.moves + 1, ..Self::new(state) }, Some(chosen)))
    }

    /// The episode after a whole move.
    pub fn after_move(&self, text: &str) -> Result<Self, Illegal> {
        Ok(Self { moves: self.moves + 1, ..Self::new(self.state.play_text(text)?) })
    }

    pub fn for_each_legal_action(&self, visit: impl FnMut(usize)) {
        if let State::Playing(position) = &self.state {
            G::for_each_legal_action(position, &self.picked, visit);
        }
    }

    /// Writes what `seat` sees into `out`, which is all zeros.
    pub fn observe(&self, seat: usize, out: &mut [i8]) {
        match &self.state {
            State::Playing(position) => G::observe(position, &self.picked, seat, out),
            State::Over(ending) => G::observe_board(&ending.board, seat, out),
        }
    }

    /// A win is worth 1, and the losers share a loss of 1. All else is worth nothing.
    pub fn reward(&self, seat: usize) -> f32 {
        match self.state.ending().and_then(|ending| ending.winner) {
            Some(winner) if winner == seat => 1.0,
            Some(_) => -1.0 / (G::SEATS.len() - 1) as f32,
            None => 0.0,
        }
    }
}
