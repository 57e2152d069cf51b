//! A position on the analysis board, and all that can be done with it.

use std::sync::Arc;
use std::time::Duration;

use futures_util::future::BoxFuture;
use tokio::sync::Mutex;
use tokio::time::timeout;
use turnwire_analysis::Analyzable;
use turnwire_core::{
    Answer, Budget, Call, Ending, Engine, Fault, Form, GameId, GamePhase, GameState, Illegal,
    InvalidPosition, Line, PartialMove, Player, Point, Question, SearchLimits, question_text,
};
use turnwire_proto::GrpcPlayer;
use turnwire_referee::game_seed;

use super::responses::{
    BoardResult, EndingView, LineView, LinesView, PositionView, SettingView, StrategyMove,
};
use crate::error::{Invalid, RequestError};
use crate::responses::NextPick;

const SHOWN_LINES: usize = 3;
/// This includes the wait for other people's questions. The page's connections idle out at 10 s.
const STRATEGY_TIMEOUT: Duration = Duration::from_secs(8);
/// About one seed in 36 gives the dice that are wanted, so this many seeds almost always have one.
const MAX_SEEDS_TO_TRY: u64 = 1000;

/// The engine and the strategy that a board can ask for a move.
pub(super) struct Players<G: Analyzable> {
    engine: Arc<dyn Engine<G>>,
    /// It is asked one question at a time, so that a crowd cannot keep it from its games.
    strategy: Option<Mutex<GrpcPlayer<G>>>,
}

pub(super) struct BoardPosition<G: Analyzable> {
    players: Arc<Players<G>>,
    /// At the end of a game, this is the last position that had a move.
    position: G::Position,
    /// The latest move, and the position in which it was made.
    last_move: Option<(G::Position, G::Move)>,
    ending: Option<Ending<G>>,
}

/// A [`BoardPosition`] of any game.
pub(crate) trait AnyBoardPosition: Send + Sync {
    fn view(&self) -> BoardResult;

    /// The move that `picks` make, or what may be picked next.
    fn pick(&self, picks: &[usize]) -> Result<BoardResult, RequestError>;

    fn use_tool(&self, tool: usize, spot: usize) -> Result<BoardResult, RequestError>;

    fn change_settings(&self, choices: &[usize]) -> Result<BoardResult, RequestError>;

    /// The best lines that a search within `limits` finds.
    fn lines(&self, limits: &SearchLimits<'_>) -> LinesView;

    fn ask_strategy(&self) -> BoxFuture<'_, BoardResult>;

    /// The seat to move, and the legacy message that would ask it.
    fn to_message(&self) -> (&'static str, String);

    /// The opening and the seed of a game that begins here, with these dice.
    fn to_beginning(&self) -> Result<(Option<String>, u64), InvalidPosition>;
}

impl<G: Analyzable> Players<G> {
    pub fn new(engine: Arc<dyn Engine<G>>, strategy: Option<GrpcPlayer<G>>) -> Self {
        Self { engine, strategy: strategy.map(Mutex::new) }
    }
}

impl<G: Analyzable> BoardPosition<G> {
    pub fn new(players: Arc<Players<G>>, position: G::Position) -> Self {
        Self { players, position, last_move: None, ending: None }
    }

    pub fn play(&mut self, text: &str) -> Result<(), Illegal> {
        if let Some(ending) = &self.ending {
            return Err(Illegal(format!("the game is over, and {ending}")));
        }
        let chosen = G::read_move(&self.position, text)?;
        let before = self.position.clone();
        self.ending = G::play(&mut self.position, &chosen)?;
        self.last_move = Some((before, chosen));
        Ok(())
    }

    fn question(&self) -> Question<G> {
        Question::Choose(G::situation(&self.position))
    }

    fn trails_of(&self, chosen: &G::Move) -> Vec<[Point; 2]> {
        G::scene(&self.question(), Some(chosen)).unwrap_or_default().trails
    }

    fn view_of_edit(&self, edited: Result<G::Position, InvalidPosition>) -> BoardResult {
        match edited {
            Ok(position) => Self::new(Arc::clone(&self.players), position).view(),
            Err(invalid) => BoardResult::Refused { problem: invalid.to_string() },
        }
    }

    fn line_view(&self, line: Line<G>) -> LineView {
        LineView {
            moves: line.moves.iter().map(G::write_move).collect(),
            proof: line.proof(),
            trails: self.trails_of(&line.moves[0]),
            depth: line.depth,
            chances: line.chances,
        }
    }

    async fn strategy_move(&self) -> Result<StrategyMove, Fault> {
        let no_strategy = || Fault::Unreachable("no strategy is configured".to_owned());
        let service = self.players.strategy.as_ref().ok_or_else(no_strategy)?;
        let mut service = service.lock().await;

        let question = self.question();
        let budget = Budget::of(G::MOVE_TIME);
        let call = Call { game_id: GameId(0), question: question.clone(), budget, deadline: None };
        let answer = service.ask(call).await?;
        question.judge(&answer).map_err(|illegal| Fault::Illegal(illegal.0))?;
        let Answer::Move(chosen) = answer else { unreachable!("only a move passes the judge") };

        let comment = service.take_comment();
        Ok(StrategyMove {
            chosen: G::write_move(&chosen),
            trails: self.trails_of(&chosen),
            score: comment.score,
            note: comment.note,
        })
    }

    /// Whether a referee's game from `opening` and `seed` first asks about this position.
    fn begins_here(&self, opening: &str, seed: u64) -> bool {
        let Ok(mut state) = G::GameState::from_notation(opening, seed) else { return false };
        while let Some((_, question)) = state.pending() {
            if let Question::Choose(situation) = &question
                && !state.ignores_answer()
            {
                let first = G::position_of(situation, 0);
                return first.is_some_and(|first| G::key(&first) == G::key(&self.position));
            }
            state.accept(&question.fallback()).expect("the fallback is legal");
        }
        false
    }
}

impl<G: Analyzable> AnyBoardPosition for BoardPosition<G> {
    fn view(&self) -> BoardResult {
        let after_last_move = self.last_move.as_ref().and_then(|(before, chosen)| {
            G::scene(&Question::Choose(G::situation(before)), Some(chosen))
        });
        let mut scene = G::scene(&self.question(), None);
        match (&mut scene, after_last_move) {
            (_, last) if self.ending.is_some() => scene = last,
            (Some(scene), Some(last)) => scene.trails = last.trails,
            _ => {}
        }

        let settings = G::settings(&self.position).into_iter().map(|setting| SettingView {
            name: setting.name,
            choices: setting.choices,
            chosen: setting.chosen,
        });
        let ending_view =
            |ending: &Ending<G>| EndingView { text: ending.to_string(), winner: ending.winner };
        BoardResult::Position(PositionView {
            notation: G::write_notation(&self.position),
            seat: self.ending.is_none().then(|| G::SEATS[G::mover(&self.position)]),
            ending: self.ending.as_ref().map(ending_view),
            scene: scene.map(Into::into),
            settings: settings.collect(),
        })
    }

    fn pick(&self, picks: &[usize]) -> Result<BoardResult, RequestError> {
        let partial = G::partial_move(&G::situation(&self.position), picks);
        Ok(match partial.filter(|_| self.ending.is_none()).ok_or(Invalid::IllegalPick)? {
            PartialMove::Open { scene, prompt, options } => {
                BoardResult::NextPick(NextPick { scene: scene.into(), prompt, options })
            }
            PartialMove::Done(chosen) => BoardResult::Played { played: G::write_move(&chosen) },
        })
    }

    fn use_tool(&self, tool: usize, spot: usize) -> Result<BoardResult, RequestError> {
        if tool >= G::tools().len() || spot >= G::spots().len() {
            return Err(Invalid::UnknownEdit.into());
        }
        Ok(self.view_of_edit(G::use_tool(&self.position, tool, spot)))
    }

    fn change_settings(&self, choices: &[usize]) -> Result<BoardResult, RequestError> {
        let settings = G::settings(&self.position);
        let mut pairs = choices.iter().zip(&settings);
        if choices.len() != settings.len()
            || pairs.any(|(&choice, setting)| choice >= setting.choices.len())
        {
            return Err(Invalid::UnknownEdit.into());
        }
        Ok(self.view_of_edit(G::with_settings(&self.position, choices)))
    }

    fn lines(&self, limits: &SearchLimits<'_>) -> LinesView {
        if self.ending.is_some() {
            return LinesView { lines: Vec::new() };
        }
        let lines = self.players.engine.lines(&G::situation(&self.position), SHOWN_LINES, limits);
        LinesView { lines: lines.into_iter().map(|line| self.line_view(line)).collect() }
    }

    fn ask_strategy(&self) -> BoxFuture<'_, BoardResult> {
        Box::pin(async {
            let reply = timeout(STRATEGY_TIMEOUT, self.strategy_move()).await;
            match reply.unwrap_or(Err(Fault::Late(STRATEGY_TIMEOUT))) {
                Ok(chosen) => BoardResult::Strategy(chosen),
                Err(fault) => BoardResult::Refused { problem: fault.to_string() },
            }
        })
    }

    fn to_message(&self) -> (&'static str, String) {
        (G::SEATS[G::mover(&self.position)], question_text(&self.question(), Form::Spaced))
    }

    fn to_beginning(&self) -> Result<(Option<String>, u64), InvalidPosition> {
        let base = rand::random();
        if G::phase(&self.position) == GamePhase::Setup {
            let is_opening = G::key(&self.position) == G::key(&G::opening(0));
            let half_done = || InvalidPosition::new("first put all the pieces on the board");
            return is_opening.then(|| (None, game_seed(base, 0))).ok_or_else(half_done);
        }

        let opening = G::write_opening(&self.position);
        let mut seeds = (0..MAX_SEEDS_TO_TRY).map(|index| game_seed(base, index));
        let seed = seeds.find(|&seed| self.begins_here(&opening, seed));
        Ok((Some(opening), seed.ok_or_else(|| InvalidPosition::new("no roll gives these dice"))?))
    }
}
