//! A person's seat in a game: picking a move, asking for a hint, taking a move back, and resigning.

use std::sync::Arc;

use parking_lot::Mutex;
use serde::Deserialize;
use turnwire_core::{PartialMove, Picture, Question, SearchLimits, printable};
use turnwire_proto::Rpc;
use turnwire_referee::{Exchange, RecordedMove, recorded_moves};
use turnwire_tables::{
    GamePlan, HumanPlayer, LiveGameWriter, Opponent, StandingTables, WaitingPerson,
};

use crate::analysis::AnalysisEngine;
use crate::error::{Invalid, RequestError};
use crate::responses::{ActionResult, NextPick, SuggestedMove};

const MAX_NAME_CHARACTERS: usize = 40;
const MAX_PICKS: usize = 64;

/// A person's request for a game.
#[derive(Deserialize)]
pub(crate) struct SeatRequest {
    pub game: String,
    pub seat: String,
    /// The name of an engine or the strategy. Without one, the opponent is the next program that dials in.
    pub opponent: Option<String>,
    /// Where the game begins, in the game's notation, if not at the opening.
    pub position: Option<String>,
    #[serde(default)]
    name: String,
}

/// A seated person, and the engine that gives the hints.
pub(crate) struct Seat<G: Picture> {
    player: Arc<HumanPlayer<G>>,
    engine: AnalysisEngine<G>,
    latest_hint: Mutex<Option<Hint<G>>>,
    /// `None` in a game against a program that has dialled in.
    game: Option<TableGame<G>>,
}

/// All that is needed to start a person's game, or to start it again.
#[derive(Clone)]
pub(crate) struct TableGame<G: Picture> {
    pub tables: Arc<StandingTables<G>>,
    pub seat: usize,
    pub plan: GamePlan<G>,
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

    /// Starts a new game at the person's latest choice, and gives this one up. It goes to `writer`.
    fn take_back(&self, writer: LiveGameWriter) -> Result<Arc<dyn AnySeat>, RequestError>;

    fn game_name(&self) -> &'static str;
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

/// Refuses more picks than any move has.
pub(crate) fn check_pick_count(picks: &[usize]) -> Result<&[usize], Invalid> {
    if picks.len() > MAX_PICKS { Err(Invalid::TooManyPicks) } else { Ok(picks) }
}

impl<G: Picture + Rpc> TableGame<G> {
    /// Starts the game for a person with this `name`. It goes to `writer`.
    pub fn start(
        self,
        name: String,
        engine: AnalysisEngine<G>,
        writer: LiveGameWriter,
    ) -> Arc<dyn AnySeat> {
        let player = Arc::new(HumanPlayer::new(name, Arc::clone(writer.live_game())));
        let person = WaitingPerson::new(Arc::clone(&player), self.seat, writer);
        Arc::clone(&self.tables).start_for_person(person, self.plan.clone());
        Arc::new(Seat { player, engine, latest_hint: Mutex::default(), game: Some(self) })
    }

    /// The index of the exchange in which the person last had a choice.
    fn latest_choice(&self, exchanges: &[Exchange]) -> Option<usize> {
        // A turn with no move passes by itself, and the setup is skipped if a position is given.
        let is_choice = |recorded: &RecordedMove<G>| {
            let is_open =
                matches!(G::partial_move(&recorded.situation, &[]), Some(PartialMove::Open { .. }));
            recorded.seat == self.seat && is_open
        };
        let first_choice = self.plan.ignored_answers();
        let mut moves = recorded_moves::<G>(exchanges).into_iter().skip(first_choice);
        moves.rfind(is_choice).map(|recorded| recorded.exchange_index)
    }
}

impl<G: Picture> Seat<G> {
    pub fn against_program(player: Arc<HumanPlayer<G>>, engine: AnalysisEngine<G>) -> Self {
        Self { player, engine, latest_hint: Mutex::default(), game: None }
    }

    fn situation(&self, turn_id: u64) -> Result<G::Situation, RequestError> {
        self.player.situation(turn_id).ok_or(RequestError::TurnOver)
    }
}

impl<G: Picture + Rpc> AnySeat for Seat<G> {
    fn pick(&self, turn_id: u64, picks: &[usize]) -> Result<ActionResult, RequestError> {
        let picks = check_pick_count(picks)?;
        let situation = self.situation(turn_id)?;
        match G::partial_move(&situation, picks).ok_or(Invalid::IllegalPick)? {
            PartialMove::Open { scene, prompt, options } => {
                Ok(ActionResult::NextPick(NextPick { scene: scene.into(), prompt, options }))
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

    fn take_back(&self, writer: LiveGameWriter) -> Result<Arc<dyn AnySeat>, RequestError> {
        let is_against_engine =
            |game: &TableGame<G>| matches!(game.plan.opponent, Opponent::Engine(_));
        let mut game =
            self.game.clone().filter(is_against_engine).ok_or(Invalid::TakebackWithoutEngine)?;

        let shared = self.player.live_game().progress().exchanges.clone();
        let mut exchanges: Vec<Exchange> = shared.into_iter().map(Arc::unwrap_or_clone).collect();
        exchanges.truncate(game.latest_choice(&exchanges).ok_or(Invalid::NothingToTakeBack)?);
        game.plan.exchanges = exchanges;

        self.player.take_back();
        Ok(game.start(self.player.name().to_owned(), self.engine.clone(), writer))
    }

    fn game_name(&self) -> &'static str {
        G::NAME
    }
}
