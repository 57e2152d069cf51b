//! The HTTP endpoints for metrics and health checks.

use axum::Router;
use axum::http::StatusCode;
use axum::http::header::CONTENT_TYPE;
use axum::routing::get;
use tokio::net::TcpListener;
use tokio_util::sync::CancellationToken;
use turnwire_server::{Limits, serve};

use crate::{Metrics, Readiness};

const OPEN_METRICS_TYPE: &str = "application/openmetrics-text; version=1.0.0; charset=utf-8";

/// Starts a task that serves `/metrics`, `/healthz` and `/readyz`.
///
/// The process is healthy until `drain` is cancelled. That holds even if no strategy is up, since
/// a gateway still answers then. It is ready while it is healthy, once it has seen its strategies.
pub fn serve_monitor(
    listener: TcpListener,
    metrics: Metrics,
    readiness: Readiness,
    drain: CancellationToken,
) {
    let get_metrics = move || async move {
        let headers = [(CONTENT_TYPE, OPEN_METRICS_TYPE)];
        (headers, metrics.render())
    };
    let drain_for_health = drain.clone();
    let get_health = move || async move { status(&drain_for_health, &[]) };
    let get_readiness = move || async move { status(&drain, &readiness.missing_games()) };

    let routes = Router::new()
        .route("/metrics", get(get_metrics))
        .route("/healthz", get(get_health))
        .route("/readyz", get(get_readiness));
    // It goes on during the drain, to say that the process is draining.
    let never_stop = CancellationToken::new();
    tokio::spawn(serve(listener.into(), routes, Limits::METRICS, never_stop));
}

fn status(drain: &CancellationToken, missing_games: &[&str]) -> (StatusCode, String) {
    if drain.is_cancelled() {
        return (StatusCode::SERVICE_UNAVAILABLE, "draining\n".to_owned());
    }
    if !missing_games.is_empty() {
        let text = format!("no strategy has been up for {}\n", missing_games.join(", "));
        return (StatusCode::SERVICE_UNAVAILABLE, text);
    }
    (StatusCode::OK, "ok\n".to_owned())
}
