//! "Never forfeit", as tower layers around a player. From the outside in:
//!
//! 1. `measure` counts and times the turns.
//! 2. `fallback` answers by itself when all below has failed.
//! 3. `deadline` stops waiting in time for that answer to be sent.
//! 4. `failover` asks one replica after another, and takes only a legal answer.

mod deadline;
mod failover;
mod fallback;
mod measure;
#[cfg(test)]
mod tests;

use std::sync::Arc;
use std::time::Duration;

use tower::layer::layer_fn;
use tower::util::BoxCloneSyncService;
use tower::{Layer, Service, ServiceBuilder, service_fn};
use turnwire_core::{Answer, Call, Fault, Game, Wire};

use crate::{GameMetrics, Pool, Watch};

/// A player that any number of games can ask at once, each through a clone.
pub type SharedPlayer<G> = BoxCloneSyncService<Call<G>, Answer<G>, Fault>;

/// What the layers do for a player that fails.
#[derive(Clone, Copy, Debug)]
pub struct FailurePolicy {
    /// When a question must have been answered, retries included.
    pub deadline: Option<Duration>,
    /// Whether to answer by ourselves then. Otherwise the failure is an error.
    pub fallback: bool,
}

/// The replicas of `pool` as one player, with every layer around them.
pub fn with_failover<G: Wire>(
    pool: Pool<G>,
    policy: FailurePolicy,
    metrics: &GameMetrics,
    watch: &Watch,
) -> SharedPlayer<G> {
    let failover = around(Arc::new((policy, metrics.clone())), failover::ask);
    with_fallback(failover.layer(Arc::new(pool)), policy, metrics, watch)
}

/// A player that has no replicas, with the layers that still apply.
pub fn with_fallback<G: Game, S>(
    player: S,
    policy: FailurePolicy,
    metrics: &GameMetrics,
    watch: &Watch,
) -> SharedPlayer<G>
where
    S: Service<Call<G>, Response = Answer<G>, Error = Fault, Future: Send>
        + Clone
        + Send
        + Sync
        + 'static,
{
    let player = ServiceBuilder::new()
        .layer(around(Arc::new(metrics.clone()), measure::ask))
        .layer(around(Arc::new((policy.fallback, metrics.clone(), watch.clone())), fallback::ask))
        .layer(around(policy.deadline, deadline::ask))
        .service(player);
    BoxCloneSyncService::new(player)
}

/// A layer made of an `async fn(settings, inner, call)`.
fn around<G: Game, Settings, Inner, Answering>(
    settings: Settings,
    ask: fn(Settings, Inner, Call<G>) -> Answering,
) -> impl Layer<
    Inner,
    Service: Service<Call<G>, Response = Answer<G>, Error = Fault, Future = Answering>
                 + Clone
                 + Send
                 + Sync
                 + 'static,
>
where
    Settings: Clone + Send + Sync + 'static,
    Inner: Clone + Send + Sync + 'static,
    Answering: Future<Output = Result<Answer<G>, Fault>> + 'static,
{
    layer_fn(move |inner: Inner| {
        let settings = settings.clone();
        service_fn(move |call| ask(settings.clone(), inner.clone(), call))
    })
}
