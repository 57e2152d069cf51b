//! The opponent and the starting position of a table's game.

use turnwire_core::{GameState, NamedEngine, Opening, Question, Wire};
use turnwire_proto::GrpcPlayer;
use turnwire_referee::{ArenaError, Beginning, Exchange, game_seed};

/// Who takes the seats that no visitor takes.
#[derive(Clone)]
pub enum Opponent<G: Wire> {
    /// One of our engines.
    Engine(NamedEngine<G>),
    /// A user's strategy service, and its name in results.
    Strategy(String, GrpcPlayer<G>),
}

/// The opponent of a game, and where that game begins.
#[derive(Clone)]
pub struct GamePlan<G: Wire> {
    /// Who takes the other seats.
    pub opponent: Opponent<G>,
    /// The seed of its dice.
    pub seed: u64,
    /// Its first position, in the game's notation, if that is not the opening.
    pub opening: Option<String>,
    /// The exchanges that it takes over from an earlier game of the same plan.
    pub exchanges: Vec<Exchange>,
}

impl<G: Wire> Opponent<G> {
    /// Its name in results.
    pub fn name(&self) -> &str {
        match self {
            Self::Engine(engine) => &engine.name,
            Self::Strategy(name, _) => name,
        }
    }
}

impl<G: Wire> GamePlan<G> {
    /// A game from the opening, with random dice.
    pub fn against(opponent: Opponent<G>) -> Self {
        Self { opponent, seed: game_seed(rand::random(), 0), opening: None, exchanges: Vec::new() }
    }

    /// How many moves the protocol asks for at the start, although they change nothing.
    pub fn ignored_answers(&self) -> usize {
        let Ok(Beginning { mut state, .. }) = self.beginning() else { return 0 };
        let mut count = 0;
        while let Some((_, question)) = state.pending() {
            let is_move = matches!(question, Question::Choose(_));
            if (is_move && !state.ignores_answer()) || state.accept(&question.fallback()).is_err() {
                break;
            }
            count += usize::from(is_move);
        }
        count
    }

    pub(crate) fn beginning(&self) -> Result<Beginning<G>, ArenaError> {
        let state = match &self.opening {
            Some(notation) => G::GameState::from_notation(notation, self.seed)
                .map_err(|invalid| ArenaError::Usage(invalid.to_string()))?,
            None => G::GameState::new(self.seed, Opening::Standard),
        };
        Ok(Beginning { state, exchanges: self.exchanges.clone() })
    }
}
