//! The handlers for one game, behind a trait object.

use std::sync::Arc;

use tokio::net::TcpListener;
use tokio::sync::mpsc;
use turnwire_core::{Form, NamedEngine, Picture, Question, SearchLimits};
use turnwire_proto::Rpc;
use turnwire_referee::{Exchange, opening_questions, question_text};
use turnwire_tables::{HumanPlayer, LiveGameWriter, StandingTables, WaitingPerson};

use crate::analysis::AnalysisEngine;
use crate::error::{Busy, Invalid, RequestError};
use crate::frames::{AnyFrameBuilder, FrameBuilder};
use crate::paste::{self, PasteError, PasteRequest};
use crate::responses::{BoardLayout, ExampleMessage, GameInfo, PasteReport};
use crate::review::{AnyReviewer, Reviewer};
use crate::seat::{AnySeat, Seat, SeatRequest};

/// How many people may wait for a program, besides the one who gets the next.
const MAX_QUEUED_PEOPLE: usize = 4;
/// The example message asks the first seat for this move of a game, counted from 1.
const EXAMPLE_MOVE_NUMBER: usize = 4;

/// The part of the page that depends on the game `G`.
pub struct GameHandlers<G: Picture> {
    engines: Vec<NamedEngine<G>>,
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

    fn frame_builder(&self) -> Box<dyn AnyFrameBuilder>;

    fn reviewer(&self, exchanges: Vec<Arc<Exchange>>) -> Box<dyn AnyReviewer>;

    fn read_paste(
        &self,
        request: &PasteRequest,
        limits: &SearchLimits<'_>,
    ) -> Result<PasteReport, PasteError>;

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
        Self { engines, tables: None, queue: None }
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

    fn engine_named(&self, name: &str) -> Result<NamedEngine<G>, Invalid> {
        match self.engines.iter().find(|engine| engine.name == name) {
            Some(engine) => Ok(engine.clone()),
            None => Err(Invalid::UnknownEngine { game: G::NAME, engine: name.to_owned() }),
        }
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
            Some(_) => self.engines.iter().map(|engine| engine.name.clone()).collect(),
            None => Vec::new(),
        };
        GameInfo {
            layout: BoardLayout::of::<G>(),
            opponents,
            ports: self.queue.as_ref().map(|queue| queue.ports.clone()),
            example: example_message::<G>(),
        }
    }

    fn frame_builder(&self) -> Box<dyn AnyFrameBuilder> {
        Box::new(FrameBuilder::<G>::new())
    }

    fn reviewer(&self, exchanges: Vec<Arc<Exchange>>) -> Box<dyn AnyReviewer> {
        Box::new(Reviewer::new(self.analysis_engine(), exchanges))
    }

    fn read_paste(
        &self,
        request: &PasteRequest,
        limits: &SearchLimits<'_>,
    ) -> Result<PasteReport, PasteError> {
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

        let player = Arc::new(HumanPlayer::new(name, Arc::clone(writer.live_game())));
        let person = WaitingPerson::new(Arc::clone(&player), seat, writer);
        match &request.opponent {
            Some(opponent) => tables.start_against_engine(person, self.engine_named(opponent)?),
            None => self.queue_for_program(person)?,
        }
        Ok(Arc::new(Seat::new(player, self.analysis_engine())))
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
