//! The HTTP endpoints for metrics and health checks.

use axum::Router;
use axum::http::StatusCode;
use axum::http::header::CONTENT_TYPE;
use axum::routing::get;
use tokio::net::TcpListener;
use tokio_util::sync::CancellationToken;
use turnwire_server::{Limits, serve};

use crate::Metrics;

const OPEN_METRICS_TYPE: &str = "application/openmetrics-text; version=1.0.0; charset=utf-8";

/// Starts a task that serves `/metrics` and `/healthz`.
///
/// The process is healthy until `drain` is cancelled. That holds even if no strategy is up, since
/// a gateway still answers then.
pub fn serve_monitor(listener: TcpListener, metrics: Metrics, drain: CancellationToken) {
    let get_metrics = move || async move {
        let headers = [(CONTENT_TYPE, OPEN_METRICS_TYPE)];
        (headers, metrics.render())
    };
    let get_health = move || async move {
        if drain.is_cancelled() {
            (StatusCode::SERVICE_UNAVAILABLE, "draining\n")
        } else {
            (StatusCode::OK, "ok\n")
        }
    };

    let routes =
        Router::new().route("/metrics", get(get_metrics)).route("/healthz", get(get_health));
    // It goes on during the drain, to say that the process is draining.
    let never_stop = CancellationToken::new();
    tokio::spawn(serve(listener, routes, Limits::METRICS, never_stop));
}
