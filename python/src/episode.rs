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

    /// Takes an action, and returns the move that this completes. An illegal one changes nothing.
    pub fn step(&mut self, action: i64) -> Result<Option<G::Move>, Illegal> {
        let position = self.state.position()?;
        let Some(action) = usize::try_from(action).ok().filter(|&action| action < G::ACTIONS)
        else {
            return Err(Illegal(format!("an action is 0 to {}, and not {action}", G::ACTIONS - 1)));
        };
        let with_number = |illegal| Illegal(format!("action {action} is illegal: {illegal}"));

        let completed = G::move_of(position, &self.picked, action).map_err(with_number)?;
        match &completed {
            Some(chosen) => self.play(chosen).map_err(with_number)?,
            None => self.picked.push(action),
        }
        Ok(completed)
    }

    /// Makes a whole move.
    pub fn play_text(&mut self, text: &str) -> Result<(), Illegal> {
        self.play(&G::read_move(self.state.position()?, text)?)
    }

    fn play(&mut self, chosen: &G::Move) -> Result<(), Illegal> {
        self.state.advance(chosen)?;
        self.picked.clear();
        self.moves += 1;
        Ok(())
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
            State::Over(finished) => G::observe_board(&finished.ending.board, seat, out),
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
