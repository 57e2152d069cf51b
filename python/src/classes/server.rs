//! Strategy services whose moves Python chooses.
//!
//! The services run on threads of their own, so they answer health checks while Python thinks. Each
//! request for a move is queued for the one Python thread that serves, which Ctrl-C can then stop.

use std::sync::Arc;
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel};
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use pyo3::exceptions::{PyOSError, PyPermissionError};
use pyo3::prelude::*;
use tokio::runtime::{Builder, Runtime};
use tokio_util::sync::CancellationToken;
use turnwire_core::{Comment, Engine, SearchLimits, StrategyError};
use turnwire_scheduler::{ScheduledEngine, Scheduler};
use turnwire_server::Limits;
use turnwire_strategy::{MAX_MOVE_TIME, StrategyHandler};
use turnwire_wire::{Address, SocketError, bind};

use super::by_game::{AnyState, Packaged, game_named, with_inner};
use super::errors::{illegal_move, value_error};
use super::state::to_python;
use crate::state::State;

/// How often a service that waits for Python looks whether its caller still waits too.
const CANCEL_CHECK_INTERVAL: Duration = Duration::from_millis(50);

/// A legal move as text, with its comment, or why there is none.
type Reply = Result<(String, Comment), StrategyError>;

/// A request for a move.
#[pyclass(module = "turnwire._native", frozen)]
pub struct Request {
    /// Which of the server's services has been called, from 0.
    #[pyo3(get)]
    service: usize,
    state: AnyState,
    due: Instant,
    reply: Sender<Reply>,
    /// Is cancelled once nobody waits for the reply.
    abandoned: CancellationToken,
}

#[pymethods]
impl Request {
    #[getter]
    fn state<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        with_inner!(&self.state, G, state => to_python(py, state.clone()))
    }

    fn seconds_left(&self) -> f64 {
        if self.abandoned.is_cancelled() {
            return 0.0;
        }
        self.due.saturating_duration_since(Instant::now()).as_secs_f64()
    }

    /// Raises `IllegalMove`, and sends nothing, if the move is illegal.
    fn answer(&self, text: String, score: Option<f64>, note: Option<String>) -> PyResult<()> {
        with_inner!(&self.state, G, state => drop(state.play_text(&text).map_err(illegal_move)?));
        // Sending fails only if the caller has stopped waiting.
        _ = self.reply.send(Ok((text, Comment::new(score, note))));
        Ok(())
    }

    fn fail(&self, cause: String) {
        _ = self.reply.send(Err(StrategyError(cause)));
    }
}

/// An engine that passes each situation on to Python.
struct QueuedEngine {
    service: usize,
    queue: Sender<Request>,
}

impl<G: Packaged> Engine<G> for QueuedEngine {
    fn choose(&self, situation: &G::Situation, limits: &SearchLimits<'_>) -> G::Move {
        let answered = Engine::<G>::choose_with_comment(self, situation, limits);
        answered.map_or_else(|_| G::fallback(situation), |(chosen, _)| chosen)
    }

    fn choose_with_comment(
        &self,
        situation: &G::Situation,
        limits: &SearchLimits<'_>,
    ) -> Result<(G::Move, Comment), StrategyError> {
        // An administrator may ask a player that has no move, and there is then nothing to choose.
        let Some(position) = G::position_of(situation, limits.budget.seed) else {
            return Ok((G::fallback(situation), Comment::default()));
        };

        let (reply, replies) = channel();
        let abandoned = CancellationToken::new();
        let _abandon_on_return = abandoned.clone().drop_guard();
        let state = G::wrap(State::Playing(position.clone()));
        let due = limits.started + limits.budget.time;
        _ = self.queue.send(Request { service: self.service, state, due, reply, abandoned });

        let (text, comment) = wait_for_reply(&replies, limits)?;
        let chosen = G::read_move(&position, &text).map_err(|illegal| StrategyError(illegal.0))?;
        Ok((chosen, comment))
    }
}

fn wait_for_reply(replies: &Receiver<Reply>, limits: &SearchLimits<'_>) -> Reply {
    loop {
        let cause = match replies.recv_timeout(CANCEL_CHECK_INTERVAL) {
            Ok(reply) => return reply,
            Err(RecvTimeoutError::Timeout) if !limits.is_cancelled() => continue,
            Err(RecvTimeoutError::Timeout) => "the Python function did not return in time",
            Err(RecvTimeoutError::Disconnected) => "the Python strategy is stopping",
        };
        return Err(StrategyError(cause.to_owned()));
    }
}

/// Some strategy services, and the queue of their requests.
#[pyclass(module = "turnwire._native")]
pub struct Server {
    runtime: Option<Runtime>,
    /// Python chooses one move at a time, so the services share one core and its time.
    scheduler: Scheduler,
    services: usize,
    queue: Sender<Request>,
    requests: Mutex<Receiver<Request>>,
}

#[pymethods]
impl Server {
    #[new]
    fn new() -> PyResult<Self> {
        let (queue, requests) = channel();
        Ok(Self {
            runtime: Some(Builder::new_multi_thread().worker_threads(1).enable_all().build()?),
            scheduler: Scheduler::new(1, 1),
            services: 0,
            queue,
            requests: Mutex::new(requests),
        })
    }

    /// Starts the next service, and returns where it listens.
    fn listen(&mut self, game: &str, address: &str, name: String) -> PyResult<String> {
        let address: Address = address.parse().map_err(value_error)?;
        with_inner!(game_named(game)?, G, () => self.start::<G>(&address, name))
    }

    /// The next request, or None if none comes within `seconds`.
    fn next_request(&self, py: Python<'_>, seconds: f64) -> PyResult<Option<Request>> {
        let wait = Duration::try_from_secs_f64(seconds).map_err(value_error)?;
        let request = py.detach(|| self.requests.lock().recv_timeout(wait).ok());
        Ok(request.filter(|request| !request.abandoned.is_cancelled()))
    }

    /// Frees the ports.
    fn close(&mut self, py: Python<'_>) {
        if let Some(runtime) = self.runtime.take() {
            py.detach(|| runtime.shutdown_timeout(CANCEL_CHECK_INTERVAL * 4));
        }
    }
}

fn listening_error(error: SocketError) -> PyErr {
    if error.is_port_reserved() {
        PyPermissionError::new_err(error.to_string())
    } else {
        PyOSError::new_err(error.to_string())
    }
}

impl Server {
    fn start<G: Packaged>(&mut self, address: &Address, name: String) -> PyResult<String> {
        let runtime = self.runtime.as_ref().ok_or_else(|| value_error("the server is closed"))?;
        let bound = runtime.block_on(bind(address));
        let listener = bound.map_err(listening_error)?;
        let local_address = listener.local_addr()?;

        let engine = Arc::new(QueuedEngine { service: self.services, queue: self.queue.clone() });
        self.services += 1;
        let routes = G::routes(StrategyHandler {
            engine: ScheduledEngine { engine, scheduler: self.scheduler.clone() },
            name,
            default_time: G::MOVE_TIME,
            longest_time: MAX_MOVE_TIME,
        });
        let never_stop = CancellationToken::new();
        let limits = Limits::STRATEGY;
        runtime.spawn(turnwire_strategy::serve(
            listener.into(),
            routes,
            G::PROTO_FILE,
            limits,
            never_stop,
        ));
        Ok(local_address.to_string())
    }
}
