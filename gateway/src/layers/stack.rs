//! Puts the layers around a player.

use std::sync::Arc;

use tower::layer::layer_fn;
use tower::util::BoxCloneSyncService;
use tower::{Layer, Service, ServiceBuilder, service_fn};
use turnwire_core::{Answer, Call, Fault, Game, Wire};

use super::failover::FailoverSettings;
use super::fallback::FallbackSettings;
use super::{FailurePolicy, deadline, failover, fallback, measure};
use crate::{GameMetrics, Pool, Watch};

/// A player that any number of games can ask at once, each through a clone.
pub type SharedPlayer<G> = BoxCloneSyncService<Call<G>, Answer<G>, Fault>;

/// The replicas of `pool` as one player, with every layer around them.
pub fn with_failover<G: Wire>(
    pool: Pool<G>,
    policy: FailurePolicy,
    metrics: &GameMetrics,
    watch: &Watch,
) -> SharedPlayer<G> {
    let settings = FailoverSettings { policy, metrics: metrics.clone(), watch: watch.clone() };
    let player = layer_from_fn(Arc::new(settings), failover::ask).layer(Arc::new(pool));
    with_fallback(player, policy, metrics, watch)
}

/// `player` with every layer but failover, which needs replicas.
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
    let fallback_settings = FallbackSettings {
        is_enabled: policy.fallback,
        metrics: metrics.clone(),
        watch: watch.clone(),
    };
    let player = ServiceBuilder::new()
        .layer(layer_from_fn(Arc::new(metrics.clone()), measure::ask))
        .layer(layer_from_fn(Arc::new(fallback_settings), fallback::ask))
        .layer(layer_from_fn(policy.deadline, deadline::ask))
        .service(player);
    BoxCloneSyncService::new(player)
}

/// Turns an `async fn ask(settings, inner, call)` into a tower layer.
///
/// `settings` and `inner` are cloned for every call, so both must be cheap to clone.
fn layer_from_fn<G: Game, Settings, Inner, AnswerFuture>(
    settings: Settings,
    ask: fn(Settings, Inner, Call<G>) -> AnswerFuture,
) -> impl Layer<
    Inner,
    Service: Service<Call<G>, Response = Answer<G>, Error = Fault, Future = AnswerFuture>
                 + Clone
                 + Send
                 + Sync
                 + 'static,
>
where
    Settings: Clone + Send + Sync + 'static,
    Inner: Clone + Send + Sync + 'static,
    AnswerFuture: Future<Output = Result<Answer<G>, Fault>> + 'static,
{
    layer_fn(move |inner: Inner| {
        let settings = settings.clone();
        service_fn(move |call| ask(settings.clone(), inner.clone(), call))
    })
}
