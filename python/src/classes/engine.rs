//! Runs our engines without the GIL, and stops them at Ctrl-C.

use std::hash::BuildHasher;
use std::sync::{Arc, OnceLock};
use std::thread::{self, ThreadId};
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use pyo3::prelude::*;
use rustc_hash::FxBuildHasher;
use turnwire_core::{
    Budget, Engine, EngineSpec, Interrupt, Line, SearchLimits, Stepwise, derive_seed,
};

use super::by_game::{Packaged, any_game, game_named, make_for, with_inner};
use super::errors::{illegal_move, value_error};
use super::state::PyState;
use crate::engines::WithEngines;

/// Each look for a signal takes the GIL, which another thread may hold for 5 ms.
const SIGNAL_CHECK_INTERVAL: Duration = Duration::from_millis(50);
/// The longest time that a search may have, and that of one which is limited by nodes alone.
const MAX_TIME: Duration = Duration::from_secs(24 * 3600);
const MAX_THREADS: usize = 1024;

type SharedEngine<G> = Arc<dyn Engine<G>>;
/// A line's moves, its chance, and in how many turns it wins or loses by force.
type LineFields = (Vec<String>, f32, Option<u32>, Option<u32>);

#[pyclass(name = "Engine", module = "turnwire._native", frozen)]
pub struct PyEngine {
    engine: any_game!(SharedEngine),
    time: Option<Duration>,
    nodes: Option<u64>,
    threads: usize,
    seed: Option<u64>,
}

#[pymethods]
impl PyEngine {
    #[new]
    fn new(
        game: &str,
        level: &str,
        seconds: Option<f64>,
        nodes: Option<i64>,
        threads: i64,
        seed: Option<u64>,
    ) -> PyResult<Self> {
        let spec: EngineSpec = level.parse().map_err(value_error)?;
        let engine =
            make_for!(game_named(game)?, G => G::catalog().load(&spec).map_err(value_error)?);
        let read_nodes = |nodes: i64| u64::try_from(nodes).ok().filter(|&nodes| nodes > 0);
        let nodes =
            nodes.map(|nodes| read_nodes(nodes).ok_or_else(|| value_error("nodes is 1 or more")));
        let threads =
            usize::try_from(threads).ok().filter(|count| (1..=MAX_THREADS).contains(count));
        Ok(Self {
            engine,
            time: seconds.map(read_time).transpose()?,
            nodes: nodes.transpose()?,
            threads: threads
                .ok_or_else(|| value_error(format!("threads is 1 to {MAX_THREADS}")))?,
            seed,
        })
    }

    /// It thinks for no longer than `seconds_left`, whatever its own limits are.
    fn choose(&self, py: Python<'_>, state: &PyState, seconds_left: f64) -> PyResult<String> {
        let time_left = Duration::try_from_secs_f64(seconds_left).unwrap_or(MAX_TIME);
        with_inner!(&self.engine, G, engine => {
            let choose = |situation: &_, limits: &SearchLimits<'_>| engine.choose(situation, limits);
            Ok(G::write_move(&self.search::<G, _>(py, state, time_left, choose)?))
        })
    }

    fn analyze(&self, py: Python<'_>, state: &PyState, count: usize) -> PyResult<Vec<LineFields>> {
        with_inner!(&self.engine, G, engine => {
            let analyze = |situation: &_, limits: &SearchLimits<'_>| engine.lines(situation, count, limits);
            let lines = self.search::<G, _>(py, state, MAX_TIME, analyze)?;
            if lines.is_empty() {
                return Err(value_error("only best, medium and easy can analyze"));
            }
            let mover = state.of::<G>()?.mover().unwrap_or_default();
            Ok(lines.iter().map(|line| line_fields(line, mover)).collect())
        })
    }
}

impl PyEngine {
    fn search<G: Packaged, T: Send>(
        &self,
        py: Python<'_>,
        state: &PyState,
        time_left: Duration,
        search: impl FnOnce(&G::Situation, &SearchLimits<'_>) -> T + Send,
    ) -> PyResult<T> {
        let state = state.of::<G>()?;
        let situation = G::situation(state.position().map_err(illegal_move)?);
        let default_time = if self.nodes.is_some() { MAX_TIME } else { G::MOVE_TIME };
        // With a seed, the same state always gets the same move, and others get other random choices.
        let seed_for_state = |seed| derive_seed(seed, FxBuildHasher.hash_one(state));
        let budget = Budget {
            time: self.time.unwrap_or(default_time).min(time_left),
            nodes: self.nodes,
            seed: self.seed.map_or_else(rand::random, seed_for_state),
        };

        let signals = SignalWatch::new();
        let limits = SearchLimits {
            threads: self.threads,
            interrupt: Some(&signals),
            ..SearchLimits::new(budget)
        };
        let result = py.detach(|| search(&situation, &limits));
        signals.raised.into_inner().map_or(Ok(result), Err)
    }
}

fn read_time(seconds: f64) -> PyResult<Duration> {
    let time = Duration::try_from_secs_f64(seconds).ok().filter(|&time| time <= MAX_TIME);
    time.ok_or_else(|| {
        value_error(format!("seconds is 0 to {}, not {seconds}", MAX_TIME.as_secs()))
    })
}

fn line_fields<G: Stepwise>(line: &Line<G>, mover: usize) -> LineFields {
    let moves = line.moves.iter().map(G::write_move).collect();
    (moves, line.chances[mover], line.wins_in, line.loses_in)
}

/// Lets Python run its signal handlers during a search, and cancels the search if one raises.
struct SignalWatch {
    /// Python runs them only on its main thread, so a search's helper threads need not ask.
    caller: ThreadId,
    last_check: Mutex<Instant>,
    raised: OnceLock<PyErr>,
}

impl SignalWatch {
    fn new() -> Self {
        let last_check = Mutex::new(Instant::now());
        Self { caller: thread::current().id(), last_check, raised: OnceLock::new() }
    }

    fn check_if_due(&self) {
        let mut last_check = self.last_check.lock();
        if last_check.elapsed() < SIGNAL_CHECK_INTERVAL || thread::current().id() != self.caller {
            return;
        }
        *last_check = Instant::now();
        if let Some(Err(error)) = Python::try_attach(|py| py.check_signals()) {
            _ = self.raised.set(error);
        }
    }
}

impl Interrupt for SignalWatch {
    fn should_answer_now(&self) -> bool {
        false
    }

    fn is_cancelled(&self) -> bool {
        self.check_if_due();
        self.raised.get().is_some()
    }

    fn give_way(&self) {}
}
