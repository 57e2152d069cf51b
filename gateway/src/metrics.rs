//! The gateway's Prometheus metrics.

use prometheus_client::encoding::text::encode;
use prometheus_client::metrics::counter::Counter;
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::gauge::Gauge;
use prometheus_client::metrics::histogram::{Histogram, exponential_buckets};
use prometheus_client::registry::Registry;

/// The upper bound of the first latency bucket, in seconds. Each further bucket doubles it.
const FIRST_LATENCY_BUCKET: f64 = 0.000_25;
const LATENCY_BUCKETS: u16 = 19;

/// A label's name and value.
type Label = (&'static str, &'static str);
/// A metric that has one series for each game.
type ByGame<M> = Family<[Label; 1], M>;

/// The metrics of one process.
#[derive(Clone)]
pub struct Metrics {
    turns: ByGame<Counter>,
    latency: ByGame<Histogram>,
    retries: ByGame<Counter>,
    fallbacks: ByGame<Counter>,
    /// Labelled with the game and the reason.
    refusals: Family<[Label; 2], Counter>,
    open_games: ByGame<Gauge>,
    live_replicas: ByGame<Gauge>,
}

/// One game's series of the [`Metrics`].
#[derive(Clone)]
pub struct GameMetrics {
    pub(crate) turns: Counter,
    pub(crate) latency: Histogram,
    pub(crate) retries: Counter,
    pub(crate) fallbacks: Counter,
    /// Connections that were closed because of what the administrator sent or did.
    pub(crate) refused_input: Counter,
    /// Connections that were closed because our player had no answer.
    pub(crate) refused_unanswered: Counter,
    /// Connections that were closed because there were too many.
    pub(crate) refused_full: Counter,
    pub(crate) open_games: Gauge,
    pub(crate) live_replicas: Gauge,
}

impl Default for Metrics {
    fn default() -> Self {
        Self {
            turns: Family::default(),
            latency: Family::new_with_constructor(|| {
                Histogram::new(exponential_buckets(FIRST_LATENCY_BUCKET, 2.0, LATENCY_BUCKETS))
            }),
            retries: Family::default(),
            fallbacks: Family::default(),
            refusals: Family::default(),
            open_games: Family::default(),
            live_replicas: Family::default(),
        }
    }
}

impl Metrics {
    /// The metrics of `game`, which are reported from this call on, even while they are zero.
    pub fn of(&self, game: &'static str) -> GameMetrics {
        let label = ("game", game);
        let refused = |reason| self.refusals.get_or_create_owned(&[label, ("reason", reason)]);
        GameMetrics {
            turns: self.turns.get_or_create_owned(&[label]),
            latency: self.latency.get_or_create_owned(&[label]),
            retries: self.retries.get_or_create_owned(&[label]),
            fallbacks: self.fallbacks.get_or_create_owned(&[label]),
            refused_input: refused("input"),
            refused_unanswered: refused("unanswered"),
            refused_full: refused("full"),
            open_games: self.open_games.get_or_create_owned(&[label]),
            live_replicas: self.live_replicas.get_or_create_owned(&[label]),
        }
    }

    /// The present values, in the OpenMetrics text format.
    pub(crate) fn render(&self) -> String {
        let Self { turns, latency, retries, fallbacks, refusals, open_games, live_replicas } =
            self.clone();
        let mut registry = Registry::with_prefix("turnwire");
        registry.register("turns", "Moves made, fallbacks included", turns);
        registry.register("turn_seconds", "From reading a turn to having its move", latency);
        registry.register(
            "retries",
            "Calls made again, after a replica failed or was slow",
            retries,
        );
        registry.register("fallbacks", "Answers that the gateway gave itself", fallbacks);
        registry.register("refusals", "Connections that the gateway closed", refusals);
        registry.register("open_games", "Games in progress", open_games);
        registry.register("live_replicas", "Strategy replicas that answer pings", live_replicas);

        let mut text = String::new();
        encode(&mut text, &registry).expect("text can be written to memory");
        text
    }
}
