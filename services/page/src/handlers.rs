//! One game's part of the page, and the face that hides which game it is.

use std::sync::Arc;
use std::time::{Duration, Instant};

use axum::Json;
use axum::extract::State;
use serde_json::{Value, json};
use tokio::net::TcpListener;
use tokio::sync::mpsc;
use turnwire_core::{
    Budget, Engine, Form, Interrupt, NamedEngine, Picture, Question, SearchLimits,
};
use turnwire_proto::Rpc;
use turnwire_referee::{Exchange, opening_questions, question_text};
use turnwire_tables::{LiveGameWriter, Person, StandingTables};

use super::frames::{Projector, stage};
use super::paste::Pasted;
use super::seats::{AnySeat, SeatRequest};
use super::{Page, Refusal, paste, review, seats};

/// How many people may wait for a program, besides the one whose table is next.
const QUEUE: usize = 4;
/// Even an engine that ignores its clock is stopped after this long.
const LONGEST_THOUGHT: Duration = Duration::from_secs(2);

/// What the page offers of one game.
pub struct GameHandlers<G: Picture> {
    pub(super) engines: Vec<NamedEngine<G>>,
    pub(super) tables: Option<Arc<StandingTables<G>>>,
    /// Where people wait for a program, and the ports that it would dial.
    pub(super) queue: Option<(mpsc::Sender<Person<G>>, Vec<u16>)>,
}

impl<G: Picture + Rpc> GameHandlers<G> {
    /// A room where games are only shown. The first of `engines` gives the hints and the reviews.
    pub fn new(engines: Vec<NamedEngine<G>>) -> Self {
        Self { engines, tables: None, queue: None }
    }

    /// Lets people play at `tables`. The future seats the programs that dial `listeners`, of which
    /// there is one for each seat if no message tells a player its own, and ends with their context.
    pub fn open(
        &mut self,
        tables: StandingTables<G>,
        listeners: Vec<TcpListener>,
    ) -> impl Future<Output = ()> + use<G> {
        let (tables, (queue, people)) = (Arc::new(tables), mpsc::channel(QUEUE));
        let ports: Vec<u16> =
            listeners.iter().flat_map(TcpListener::local_addr).map(|at| at.port()).collect();
        self.tables = Some(Arc::clone(&tables));
        self.queue = (!ports.is_empty()).then_some((queue, ports));
        async move {
            if !listeners.is_empty() {
                tables.serve(listeners, people).await;
            }
        }
    }

    /// Puts the room on `page`.
    pub fn add_to(self, page: &mut Page) {
        page.rooms.push(Arc::new(self));
    }

    pub(super) fn adviser(&self) -> Adviser<G> {
        let thoughtless = || {
            Arc::new(|situation: &G::Situation, _: &SearchLimits<'_>| G::fallback(situation)) as _
        };
        Adviser(self.engines.first().map_or_else(thoughtless, |first| Arc::clone(&first.engine)))
    }
}

/// The strongest engine, on a short leash.
#[derive(Clone)]
pub(super) struct Adviser<G: Picture>(Arc<dyn Engine<G>>);

struct Leash(Instant);

impl Interrupt for Leash {
    fn should_answer_now(&self) -> bool {
        false
    }

    fn is_cancelled(&self) -> bool {
        self.0.elapsed() >= LONGEST_THOUGHT
    }
}

impl<G: Picture> Adviser<G> {
    /// Lets the engine think for one part in `share` of its usual time.
    pub fn ask<T>(
        &self,
        share: u32,
        job: impl FnOnce(&dyn Engine<G>, &SearchLimits<'_>) -> T,
    ) -> T {
        let limits = SearchLimits::new(Budget::of(G::MOVE_TIME / share));
        job(&*self.0, &SearchLimits { interrupt: Some(&Leash(limits.started)), ..limits })
    }
}

/// Gives the frames of one exchange after another.
pub(super) type Projection = Box<dyn FnMut(&Exchange) -> Vec<Value> + Send>;
/// Each step is an engine's work on one move.
pub(super) type Reviews = Box<dyn Iterator<Item = Value> + Send>;

pub(super) trait AnyGameHandlers: Send + Sync {
    fn game(&self) -> &'static str;
    fn seat_count(&self) -> usize;
    fn describe(&self) -> Value;
    fn projection(&self) -> Projection;
    fn reviews(&self, exchanges: Vec<Arc<Exchange>>) -> Reviews;
    fn read(&self, pasted: &Pasted) -> Result<Value, String>;
    fn seat(
        &self,
        wish: &SeatRequest,
        broadcast: LiveGameWriter,
    ) -> Result<Arc<dyn AnySeat>, Refusal>;
}

impl<G: Picture + Rpc> AnyGameHandlers for GameHandlers<G> {
    fn game(&self) -> &'static str {
        G::NAME
    }

    fn seat_count(&self) -> usize {
        G::SEATS.len()
    }

    fn describe(&self) -> Value {
        let example = opening_questions::<G>(0)
            .filter(|question| matches!(question, Question::Choose(_)))
            .take(4)
            .last();
        let scene = example.as_ref().and_then(|question| G::scene(question, None));
        let mut room = stage::<G>();
        room["opponents"] = self
            .tables
            .iter()
            .flat_map(|_| &self.engines)
            .map(|engine| json!(engine.name))
            .collect();
        room["ports"] = json!(self.queue.as_ref().map(|(_, ports)| ports));
        room["example"] = json!({ "message": example.as_ref().map(|question| question_text(question, Form::Spaced)), "scene": scene.as_ref().map(super::frames::drawn) });
        room
    }

    fn projection(&self) -> Projection {
        let mut projector = Projector::<G>::new();
        Box::new(move |exchange| projector.views(exchange).collect())
    }

    fn reviews(&self, exchanges: Vec<Arc<Exchange>>) -> Reviews {
        Box::new(review::reviews(self.adviser(), exchanges))
    }

    fn read(&self, pasted: &Pasted) -> Result<Value, String> {
        paste::answer(&self.adviser(), pasted)
    }

    fn seat(
        &self,
        wish: &SeatRequest,
        broadcast: LiveGameWriter,
    ) -> Result<Arc<dyn AnySeat>, Refusal> {
        seats::seat(self, wish, broadcast)
    }
}

pub(super) async fn describe(State(page): State<Arc<Page>>) -> Json<Value> {
    Json(page.rooms.iter().map(|room| room.describe()).collect())
}
