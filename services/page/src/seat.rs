//! A person's seat in a game: picking a move, asking for a hint, and resigning.

use std::sync::Arc;

use parking_lot::Mutex;
use serde::Deserialize;
use turnwire_core::{PartialMove, Picture, Question, SearchLimits, printable};
use turnwire_tables::HumanPlayer;

use crate::analysis::AnalysisEngine;
use crate::error::{Invalid, RequestError};
use crate::responses::{ActionResult, SuggestedMove};

const MAX_NAME_CHARACTERS: usize = 40;
const MAX_PICKS: usize = 64;

/// A person's request for a game.
#[derive(Deserialize)]
pub(crate) struct SeatRequest {
    pub game: String,
    pub seat: String,
    /// An engine's name. Without one, the opponent is the next program that dials in.
    pub opponent: Option<String>,
    #[serde(default)]
    name: String,
}

/// A seated person, and the engine that gives the hints.
pub(crate) struct Seat<G: Picture> {
    player: Arc<HumanPlayer<G>>,
    engine: AnalysisEngine<G>,
    latest_hint: Mutex<Option<Hint<G>>>,
}

struct Hint<G: Picture> {
    turn_id: u64,
    best: G::Move,
}

/// A [`Seat`] in any game.
pub(crate) trait AnySeat: Send + Sync {
    /// Plays the move that `picks` make, or says what may be picked next if it is incomplete.
    fn pick(&self, turn_id: u64, picks: &[usize]) -> Result<ActionResult, RequestError>;

    /// Searches for the best move, and remembers it.
    fn hint(&self, turn_id: u64, limits: &SearchLimits<'_>) -> Result<ActionResult, RequestError>;

    /// Plays the move of this turn's latest hint.
    fn play_hint(&self, turn_id: u64) -> Result<ActionResult, RequestError>;

    fn resign(&self);
}

impl SeatRequest {
    /// The name under which the person's game is shown and stored.
    pub fn player_name(&self) -> Result<String, Invalid> {
        let typed = self.name.trim();
        if typed.chars().count() > MAX_NAME_CHARACTERS {
            return Err(Invalid::NameTooLong { limit: MAX_NAME_CHARACTERS });
        }
        let name = if typed.is_empty() { "visitor" } else { typed };
        Ok(printable(&format!("{name} (person)")))
    }
}

impl<G: Picture> Seat<G> {
    pub fn new(player: Arc<HumanPlayer<G>>, engine: AnalysisEngine<G>) -> Self {
        Self { player, engine, latest_hint: Mutex::default() }
    }

    fn situation(&self, turn_id: u64) -> Result<G::Situation, RequestError> {
        self.player.situation(turn_id).ok_or(RequestError::TurnOver)
    }
}

impl<G: Picture> AnySeat for Seat<G> {
    fn pick(&self, turn_id: u64, picks: &[usize]) -> Result<ActionResult, RequestError> {
        if picks.len() > MAX_PICKS {
            return Err(Invalid::TooManyPicks.into());
        }
        let situation = self.situation(turn_id)?;
        match G::partial_move(&situation, picks).ok_or(Invalid::IllegalPick)? {
            PartialMove::Open { scene, prompt, options } => {
                Ok(ActionResult::NextPick { scene: scene.into(), prompt, options })
            }
            PartialMove::Done(chosen) => {
                self.player.play(turn_id, chosen);
                Ok(ActionResult::Done {})
            }
        }
    }

    fn hint(&self, turn_id: u64, limits: &SearchLimits<'_>) -> Result<ActionResult, RequestError> {
        let situation = self.situation(turn_id)?;
        let best = self.engine.choose(&situation, G::MOVE_TIME, limits);
        let scene = G::scene(&Question::Choose(situation), Some(&best));
        let suggestion = SuggestedMove { text: best.to_string(), scene: scene.map(Into::into) };

        *self.latest_hint.lock() = Some(Hint { turn_id, best });
        Ok(ActionResult::Hint(suggestion))
    }

    fn play_hint(&self, turn_id: u64) -> Result<ActionResult, RequestError> {
        let latest_hint = self.latest_hint.lock().take();
        match latest_hint {
            Some(hint) if hint.turn_id == turn_id => {
                self.player.play(turn_id, hint.best);
                Ok(ActionResult::Done {})
            }
            _ => Err(Invalid::NoHint.into()),
        }
    }

    fn resign(&self) {
        self.player.resign();
    }
}
