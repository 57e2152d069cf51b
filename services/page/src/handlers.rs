//! The handlers for one game, behind a trait object.

use std::sync::Arc;

use tokio::net::TcpListener;
use tokio::sync::mpsc;
use turnwire_analysis::Analyzable;
use turnwire_core::{
    Form, InvalidPosition, NamedEngine, Picture, Question, SearchLimits, opening_questions,
    question_text,
};
use turnwire_proto::{GrpcPlayer, Rpc};
use turnwire_referee::Exchange;
use turnwire_tables::{
    GamePlan, HumanPlayer, LiveGameWriter, Opponent, StandingTables, WaitingPerson,
};

use crate::analysis::AnalysisEngine;
use crate::board::{AnalysisBoard, AnyAnalysisBoard, PositionRequest};
use crate::error::{Busy, Invalid, RequestError};
use crate::frames::{AnyFrameBuilder, FrameBuilder};
use crate::paste::{self, PasteRequest};
use crate::responses::{BoardLayout, ExampleMessage, GameInfo, PasteReport};
use crate::review::{AnyMoveReviewer, MoveReviewer};
use crate::seat::{AnySeat, Seat, SeatRequest, TableGame};

/// How many people may wait for a program, besides the one who gets the next.
const MAX_QUEUED_PEOPLE: usize = 4;
/// The example message asks the first seat for this move of a game, counted from 1.
const EXAMPLE_MOVE_NUMBER: usize = 4;

/// The part of the page that depends on the game `G`.
pub struct GameHandlers<G: Picture> {
    engines: Vec<NamedEngine<G>>,
    /// The user's own strategy and its name, if one is configured.
    strategy: Option<(String, GrpcPlayer<G>)>,
    analysis_board: Option<Box<dyn AnyAnalysisBoard>>,
    /// Set if people can play.
    tables: Option<Arc<StandingTables<G>>>,
    /// Set if people can play against programs that dial in.
    queue: Option<PersonQueue<G>>,
}

/// Where people wait for a program to dial in.
struct PersonQueue<G: Picture> {
    sender: mpsc::Sender<WaitingPerson<G>>,
    /// The ports that a program can dial.
    ports: Vec<u16>,
}

/// [`GameHandlers`] for any game, so that the routes are compiled only once.
pub(crate) trait AnyGameHandlers: Send + Sync {
    fn game_name(&self) -> &'static str;

    fn seat_count(&self) -> usize;

    fn info(&self) -> GameInfo;

    fn analysis_board(&self) -> Option<&dyn AnyAnalysisBoard>;

    fn frame_builder(&self) -> Box<dyn AnyFrameBuilder>;

    fn reviewer(&self, exchanges: Vec<Arc<Exchange>>) -> Box<dyn AnyMoveReviewer>;

    fn read_paste(
        &self,
        request: &PasteRequest,
        limits: &SearchLimits<'_>,
    ) -> Result<PasteReport, InvalidPosition>;

    /// Starts a person's game, or queues the person for the next program. It goes to `writer`.
    fn take_seat(
        &self,
        request: &SeatRequest,
        writer: LiveGameWriter,
    ) -> Result<Arc<dyn AnySeat>, RequestError>;
}

impl<G: Picture + Rpc> GameHandlers<G> {
    /// Handlers that only show games. The first of `engines` gives the hints and the reviews.
    pub fn new(engines: Vec<NamedEngine<G>>) -> Self {
        Self { engines, strategy: None, analysis_board: None, tables: None, queue: None }
    }

    /// Adds an analysis board, and the review of a player. A user's `strategy`, which comes with its
    /// name, can then be asked there and played against.
    #[must_use]
    pub fn with_analysis(mut self, strategy: Option<(String, GrpcPlayer<G>)>) -> Self
    where
        G: Analyzable,
    {
        if let Some(first) = self.engines.first() {
            let service = strategy.as_ref().map(|(_, service)| service.clone());
            self.analysis_board =
                Some(Box::new(AnalysisBoard::new(Arc::clone(&first.engine), service)));
        }
        Self { strategy, ..self }
    }

    /// Lets people play at `tables`.
    ///
    /// The returned future gives games to the programs that dial `listeners`, as
    /// [`StandingTables::serve`] describes.
    pub fn open(
        &mut self,
        tables: StandingTables<G>,
        listeners: Vec<TcpListener>,
    ) -> impl Future<Output = ()> + use<G> {
        let tables = Arc::new(tables);
        self.tables = Some(Arc::clone(&tables));

        let (sender, people) = mpsc::channel(MAX_QUEUED_PEOPLE);
        let ports: Vec<u16> = listeners
            .iter()
            .filter_map(|listener| listener.local_addr().ok())
            .map(|address| address.port())
            .collect();
        self.queue = if ports.is_empty() { None } else { Some(PersonQueue { sender, ports }) };

        async move {
            if !listeners.is_empty() {
                tables.serve(listeners, people).await;
            }
        }
    }

    fn analysis_engine(&self) -> AnalysisEngine<G> {
        AnalysisEngine::new(self.engines.first().map(|first| Arc::clone(&first.engine)))
    }

    fn opponents(&self) -> impl Iterator<Item = Opponent<G>> {
        let strategy =
            self.strategy.clone().map(|(name, service)| Opponent::Strategy(name, service));
        self.engines.iter().cloned().map(Opponent::Engine).chain(strategy)
    }

    /// The plan of a game against the opponent with this `name`, perhaps from a `position`.
    fn plan(&self, name: &str, position: Option<&str>) -> Result<GamePlan<G>, Invalid> {
        let Some(opponent) = self.opponents().find(|opponent| opponent.name() == name) else {
            return Err(Invalid::UnknownEngine { game: G::NAME, engine: name.to_owned() });
        };
        let mut plan = GamePlan::against(opponent);
        if let Some(position) = position {
            let board = self.analysis_board.as_ref().ok_or(Invalid::NoAnalysis)?;
            let named =
                PositionRequest { position: position.to_owned(), ..PositionRequest::default() };
            let beginning =
                board.find_position(&named, None).and_then(|found| found.to_beginning());
            (plan.opening, plan.seed) = beginning.map_err(Invalid::Position)?;
        }
        Ok(plan)
    }

    fn queue_for_program(&self, person: WaitingPerson<G>) -> Result<(), RequestError> {
        let queue = self.queue.as_ref().ok_or(Invalid::NoOpenPort { game: G::NAME })?;
        queue.sender.try_send(person).map_err(|_| Busy::WaitingPeople)?;
        Ok(())
    }
}

impl<G: Picture + Rpc> AnyGameHandlers for GameHandlers<G> {
    fn game_name(&self) -> &'static str {
        G::NAME
    }

    fn seat_count(&self) -> usize {
        G::SEATS.len()
    }

    fn info(&self) -> GameInfo {
        let opponents = match self.tables {
            Some(_) => self.opponents().map(|opponent| opponent.name().to_owned()).collect(),
            None => Vec::new(),
        };
        GameInfo {
            layout: BoardLayout::of::<G>(),
            opponents,
            strategy: self.strategy.as_ref().map(|(name, _)| name.clone()),
            tools: self.analysis_board.as_ref().map(|board| board.tools()),
            ports: self.queue.as_ref().map(|queue| queue.ports.clone()),
            example: example_message::<G>(),
        }
    }

    fn analysis_board(&self) -> Option<&dyn AnyAnalysisBoard> {
        self.analysis_board.as_deref()
    }

    fn frame_builder(&self) -> Box<dyn AnyFrameBuilder> {
        Box::new(FrameBuilder::<G>::new())
    }

    fn reviewer(&self, exchanges: Vec<Arc<Exchange>>) -> Box<dyn AnyMoveReviewer> {
        Box::new(MoveReviewer::new(self.analysis_engine(), exchanges))
    }

    fn read_paste(
        &self,
        request: &PasteRequest,
        limits: &SearchLimits<'_>,
    ) -> Result<PasteReport, InvalidPosition> {
        paste::report(request, &self.analysis_engine(), limits)
    }

    fn take_seat(
        &self,
        request: &SeatRequest,
        writer: LiveGameWriter,
    ) -> Result<Arc<dyn AnySeat>, RequestError> {
        let tables = self.tables.clone().ok_or(Invalid::NoTables)?;
        let Some(seat) = G::seat(&request.seat) else {
            return Err(Invalid::UnknownSeat { game: G::NAME, seat: request.seat.clone() }.into());
        };
        let name = request.player_name()?;

        if let Some(opponent) = &request.opponent {
            let plan = self.plan(opponent, request.position.as_deref())?;
            return Ok(TableGame { tables, seat, plan }.start(
                name,
                self.analysis_engine(),
                writer,
            ));
        }
        if request.position.is_some() {
            return Err(Invalid::PositionForProgram.into());
        }
        let player = Arc::new(HumanPlayer::new(name, Arc::clone(writer.live_game())));
        self.queue_for_program(WaitingPerson::new(Arc::clone(&player), seat, writer))?;
        Ok(Arc::new(Seat::against_program(player, self.analysis_engine())))
    }
}

fn example_message<G: Picture>() -> ExampleMessage {
    let question = opening_questions::<G>(0)
        .filter(|question| matches!(question, Question::Choose(_)))
        .take(EXAMPLE_MOVE_NUMBER)
        .last();
    let Some(question) = question else { return ExampleMessage::default() };
    ExampleMessage {
        message: Some(question_text(&question, Form::Spaced)),
        scene: G::scene(&question, None).map(Into::into),
    }
}
